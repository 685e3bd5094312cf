/* Another library, called by the fastest route that gives the same bytes. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "cases/job.h"

struct route {
    const char *primitive;
    call_fn *call;
};

/* The model finds a route's function by these names. */
#define ROUTE(peer, primitive) {#primitive, peer##_##primitive}
#define OTHER_ROUTE(peer, primitive, how) {#primitive, peer##_##primitive##_by_##how}

/* What a library without a batch call does for x25519_many. `refused` is an expression of the three pointers. */
#define EXCHANGE_EACH(peer_name, refused)                                                                              \
    static void peer_name##_x25519_many(struct job *j)                                                                 \
    {                                                                                                                  \
        uint8_t *shared = long_result(j, j->len / 2);                                                                  \
        const uint8_t *secret = j->in, *point = j->in + j->len / 2;                                                    \
                                                                                                                       \
        for (; point < j->in + j->len; shared += 32, secret += 32, point += 32)                                        \
            j->status |= (refused);                                                                                    \
    }

struct peer {
    const char *name;
    /* Does all that can be done ahead for the job's key and nonce. Returns the version, or NULL on failure. */
    const char *(*start)(const struct job *job, bool avx512);
    const struct route *routes; /* ends with a null row; of several for one primitive, the fastest counts */
};

extern const struct peer openssl_peer, openssl4_peer, libsodium_peer, libgcrypt_peer, botan_peer, ipsecmb_peer;
extern const struct peer awslc_peer, dalek_peer, hashtree_peer, sthash_peer;

#endif
