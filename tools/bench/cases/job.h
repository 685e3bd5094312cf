/* One call to be checked or timed: its arguments, its buffers and a digest of what it produced. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hashstream.h"
#include "qkern.h"

#define LONGEST_MESSAGE 1048576
#define HEADROOM 64 /* bytes before `in` and `out` that a peer may use: NaCl's secretbox wants 32 */
#define EMPTY_DIGEST UINT64_C(0xcbf29ce484222325)
#define COUNT(array) (sizeof(array) / sizeof *(array))

struct job {
    uint8_t *out;
    uint8_t *in;
    size_t len;
    const uint8_t *result; /* where the tag or hash is to be found afterwards */
    size_t result_len;
    int status;
    bool has_ga, has_sthash; /* these keys are set up by the first call on a back end */
    _Alignas(16) uint8_t tag[16];
    _Alignas(16) uint8_t key[48];
    _Alignas(16) uint8_t nonce[24];
    _Alignas(16) uint8_t wide[64]; /* for a result that is longer than a tag */
    hs_ctx hashstream;
    _Alignas(16) hsga_ctx ga;
    qk_sthash_key sthash;
};

typedef void call_fn(struct job *job);

/* Makes the first len bytes of `wide` the job's result, and returns them. */
static inline uint8_t *wide_result(struct job *job, size_t len)
{
    job->result = job->wide;
    job->result_len = len;
    return job->wide;
}

/* The same for a result as long as a signature of SLH-DSA, which all jobs keep in one place. */
uint8_t *long_result(struct job *job, size_t len);

/* Fills in the fixed key, nonce and message. The buffers begin `offset` bytes (under 64) after a cache line. */
void job_prepare(struct job *job, size_t len, size_t offset, bool in_place);

/* Folds the job's status, tag and output into `digest`. */
uint64_t job_digest(const struct job *job, uint64_t digest);

#endif
