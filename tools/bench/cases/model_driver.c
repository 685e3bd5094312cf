/* What model_jobs.py calls, before and after it times one of the benchmark's calls under a cycle model. */
#include <string.h>

#include "glue/core/backend.h"
#include "peers/peer.h"

struct job model_job;
uint64_t model_digest;
char model_version[32]; /* of the peer, or the name of qkern's level */

int model_start_qkern(void)
{
    job_prepare(&model_job, 0, 0, true);
    strncpy(model_version, qk_level(0), sizeof model_version - 1);
    return hs_init(&model_job.hashstream, model_job.key, sizeof model_job.key);
}

int model_start_peer(const struct peer *peer)
{
    job_prepare(&model_job, 0, 0, true);
    const char *const version = peer->start(&model_job, false);

    if (version)
        strncpy(model_version, version, sizeof model_version - 1);
    return !version;
}

/* A peer withdraws the routes that the core cannot run. */
int model_peer_offers(const struct peer *peer, call_fn *call)
{
    for (const struct route *route = peer->routes; route->primitive; route++)
        if (route->call == call)
            return 1;
    return 0;
}

/* `seal` makes the input of an opening, and is otherwise NULL. */
void model_prepare(size_t len, call_fn *seal)
{
    job_prepare(&model_job, len, 0, !seal);
    if (seal) {
        uint8_t *const out = model_job.out;

        model_job.out = model_job.in;
        seal(&model_job);
        model_job.out = out;
    }
}

void model_take_digest(void) { model_digest = job_digest(&model_job, EMPTY_DIGEST); }

int main(void) { return 0; }
