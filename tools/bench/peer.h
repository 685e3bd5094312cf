/* Another library, called by the fastest route that gives the same bytes. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "job.h"

struct route {
    const char *primitive;
    call_fn *call;
};

/* The model finds a route's function by this name. */
#define ROUTE(peer, primitive) {#primitive, peer##_##primitive}

struct peer {
    const char *name;
    /* Does all that can be done ahead for the job's key and nonce. Returns the version, or NULL on failure. */
    const char *(*start)(const struct job *job, bool avx512);
    const struct route *routes; /* ends with a null row; of several for one primitive, the fastest counts */
};

extern const struct peer openssl_peer, openssl4_peer, libsodium_peer, libgcrypt_peer;

#endif
