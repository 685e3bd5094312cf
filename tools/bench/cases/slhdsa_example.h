/* The SLH-DSA keys of the seed 00 01 .. 2f, and their deterministic signatures on "abc". Signing is too slow for
 * the model, so each is kept in a .hex file: the secret key on the first line, then the signature. */
#ifndef BENCH_SLHDSA_EXAMPLE_H
#define BENCH_SLHDSA_EXAMPLE_H

#include "job.h"

extern const uint8_t example_128s_secret[], example_128s_signature[], example_128f_secret[], example_128f_signature[];

/* "abc" for the message of the first job that asks, and something else for any other. */
const uint8_t *example_message(const struct job *job);

#endif
