/* What the benchmark times. */
#ifndef BENCH_PRIMITIVES_H
#define BENCH_PRIMITIVES_H

#include "job.h"

#define MOST_STANDARD_LENGTHS 5

struct primitive {
    const char *name;
    call_fn *call;                         /* one whole call of the public function */
    call_fn *seal;                         /* for an opening: what makes its input */
    /* Not 0 for an operation such as a signature. That has one length, whatever is asked for, and its checksum covers
     * this many messages. */
    unsigned trials;
    bool on_request;                       /* so slow that it is timed only if it is named */
    uint64_t checksum;                     /* see implementation_checksum */
    size_t lengths[MOST_STANDARD_LENGTHS]; /* the rows of `make bench`; 0 ends a shorter list */
};

extern const struct primitive primitives[];
extern const size_t primitive_count;

#endif
