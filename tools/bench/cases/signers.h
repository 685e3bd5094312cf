/* Ed25519 keys, each with its signature on the message of the first job that asks for one. */
#ifndef BENCH_SIGNERS_H
#define BENCH_SIGNERS_H

#include "job.h"

struct signer {
    uint8_t secret[64], pub[32], signature[64];
};

/* qkern's, in primitives.c. The model's program for a peer holds no qkern, and takes the peer's. */
void make_signer(struct signer *signer, const uint8_t seed[32], const struct job *job);

const struct signer *first_signer(const struct job *job);

/* They take turns, since a branch predictor would learn the verification of a single signature. */
const struct signer *next_signer(const struct job *job);

#endif
