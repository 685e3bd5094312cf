#include "implementation.h"

#include <stdio.h>
#include <string.h>

#include "glue/core/backend.h"
#include "qkern.h"

#define CHECKSUM_EVERY_LENGTH_TO 1200

static const struct peer *const peers[] = {
#ifdef WITH_OPENSSL
    &openssl_peer,
#endif
#ifdef WITH_OPENSSL4
    &openssl4_peer,
#endif
#ifdef WITH_LIBSODIUM
    &libsodium_peer,
#endif
#ifdef WITH_LIBGCRYPT
    &libgcrypt_peer,
#endif
#ifdef WITH_BOTAN
    &botan_peer,
#endif
#ifdef WITH_IPSECMB
    &ipsecmb_peer,
#endif
#ifdef WITH_CRATES
    &awslc_peer, &dalek_peer, &hashtree_peer, &sthash_peer,
#endif
    NULL,
};

const struct implementation reference = {"ref", QK_VERSION, NULL};

bool implementations_have_peers(void) { return peers[0] != NULL; }

size_t implementations_find(struct implementation list[MOST_IMPLEMENTATIONS], bool avx512)
{
    struct job job;
    size_t count = 0;

    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers is meant */
    for (const char *level; count < MOST_IMPLEMENTATIONS - COUNT(peers) && (level = qk_level(count)) != NULL;)
        list[count++] = (struct implementation){level, QK_VERSION, NULL};
    job_prepare(&job, 0, 0, true);
    for (const struct peer *const *peer = peers; *peer; peer++) {
        const char *version = (*peer)->start(&job, avx512);

        if (version)
            list[count++] = (struct implementation){(*peer)->name, version, *peer};
        else
            (void)fprintf(stderr, "qkern-bench: %s would not start, and is left out\n", (*peer)->name);
    }
    return count;
}

call_fn *implementation_route(const struct implementation *implementation, const struct primitive *primitive,
                              size_t number)
{
    if (!implementation->peer)
        return number == 0 ? primitive->call : NULL;
    for (const struct route *route = implementation->peer->routes; route->primitive && number < MOST_ROUTES; route++)
        if (strcmp(route->primitive, primitive->name) == 0 && number-- == 0)
            return route->call;
    return NULL;
}

void implementation_enter(const struct implementation *implementation, struct job *job)
{
    if (implementation->peer)
        return;
    qk_force_backend(implementation->name);
    hs_init(&job->hashstream, job->key, sizeof job->key);
    job->has_ga = false;
    job->has_sthash = false;
}

void primitive_prepare(const struct primitive *primitive, struct job *job, size_t len, size_t offset)
{
    job_prepare(job, len, offset, !primitive->seal);
    if (primitive->seal) {
        struct job sealing = *job;

        sealing.out = sealing.in;
        implementation_enter(&reference, &sealing);
        primitive->seal(&sealing);
        memcpy(job->tag, sealing.tag, sizeof job->tag);
    }
}

static uint64_t fold_call(uint64_t digest, const struct implementation *implementation, call_fn *route,
                          const struct primitive *primitive, size_t len, size_t offset, bool forge)
{
    struct job job;

    primitive_prepare(primitive, &job, len, offset);
    job.tag[len % sizeof job.tag] ^= forge;
    implementation_enter(implementation, &job);
    route(&job);
    return job_digest(&job, digest);
}

uint64_t implementation_digest(const struct implementation *implementation, call_fn *route,
                               const struct primitive *primitive, size_t len, size_t offset)
{
    return fold_call(EMPTY_DIGEST, implementation, route, primitive, len, offset, false);
}

/* The first trial has the message that is timed, and each of the others has one byte of it changed. */
static uint64_t operation_checksum(const struct implementation *implementation, call_fn *route,
                                   const struct primitive *primitive)
{
    uint64_t digest = EMPTY_DIGEST;

    for (unsigned trial = 0; trial < primitive->trials; trial++) {
        struct job job;

        primitive_prepare(primitive, &job, primitive->lengths[0], trial % 17);
        job.in[trial % job.len] ^= (uint8_t)(trial * 85);
        implementation_enter(implementation, &job);
        route(&job);
        digest = job_digest(&job, digest);
    }
    return digest;
}

uint64_t implementation_checksum(const struct implementation *implementation, call_fn *route,
                                 const struct primitive *primitive)
{
    uint64_t digest = EMPTY_DIGEST;

    if (primitive->trials)
        return operation_checksum(implementation, route, primitive);
    for (size_t len = 0; len < 20000; len += len < CHECKSUM_EVERY_LENGTH_TO ? 1 : len / 4 + 1) {
        digest = fold_call(digest, implementation, route, primitive, len, len % 17, false);
        if (primitive->seal && len % 37 == 0)
            digest = fold_call(digest, implementation, route, primitive, len, 0, true);
    }
    return digest;
}
