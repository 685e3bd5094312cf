/* What modelled.py calls, before and after it times one of the benchmark's calls under the Cortex-A8 model. */
#include "glue/core/backend.h"
#include "peer.h"

struct job model_job;
uint64_t model_digest;

int model_start_neon(void)
{
    job_prepare(&model_job, 0, 0, true);
    return qk_force_backend("neon") || hs_init(&model_job.hashstream, model_job.key, sizeof model_job.key);
}

int model_start_openssl(void)
{
    job_prepare(&model_job, 0, 0, true);
    return !openssl_peer.start(&model_job, false);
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
