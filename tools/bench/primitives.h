/* What the benchmark times. */
#ifndef BENCH_PRIMITIVES_H
#define BENCH_PRIMITIVES_H

#include "job.h"

#define MOST_STANDARD_LENGTHS 4
#define SLOW_CYCLES 5e8 /* an operation with a greater bound is timed only if it is asked for */

struct primitive {
    const char *name;
    call_fn *call;                         /* one whole call of the public function */
    call_fn *seal;                         /* for an opening: what makes its input */
    /* Not 0 for an operation such as a signature. That has one length, whatever is asked for; its bound and paper_long
     * are cycles a call; and its checksum covers this many messages. */
    unsigned trials;
    uint64_t checksum;                     /* see implementation_checksum */
    size_t lengths[MOST_STANDARD_LENGTHS]; /* the rows of `make bench`; 0 ends a shorter list */
    /* Cortex-A8 cycles a byte, or 0: the floor of the method, and Bernstein and Schwabe's "NEON crypto". */
    double bound, paper_long, paper_1536;
};

extern const struct primitive primitives[];
extern const size_t primitive_count;

#endif
