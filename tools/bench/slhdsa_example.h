/* The SLH-DSA keys of the seed 00 01 .. 2f, and their deterministic signatures on "abc", from the test vectors. */
#ifndef BENCH_SLHDSA_EXAMPLE_H
#define BENCH_SLHDSA_EXAMPLE_H

#include "job.h"

extern const uint8_t example_128s_secret[], example_128s_signature[], example_128f_secret[], example_128f_signature[];

/* "abc" for the message of the first job that asks, and something else for any other. */
const uint8_t *example_message(const struct job *job);

/* Room for a signature, which becomes the job's result. */
uint8_t *signature_result(struct job *job, size_t len);

#endif
