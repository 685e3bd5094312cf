/* Times rivals turn about, so that whatever disturbs one disturbs all. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "counter.h"
#include "implementation.h"

/* Cycles a call: the second percentile and the quartiles. */
struct figure {
    float low, q1, median, q3;
};

struct runner {
    const struct implementation *implementation; /* NULL for a probe */
    call_fn *call;
    struct figure figure;
};

struct race {
    const struct primitive *primitive; /* NULL for the probes, and for a bare kernel */
    size_t len, offset;
    struct runner *runners;
    size_t runner_count;
    call_fn *prepare; /* of a bare kernel */
};

struct plan {
    double seconds;       /* for all the races together; each figure gets at least 15 samples even so */
    double sample_cycles; /* a sample repeats the call for about this long, or longer under a coarse counter */
    const char *title;    /* of the progress line; NULL for none */
};

/* Fills in every runner's figure. Of neighbours with the same implementation, only the fastest is kept. */
void measure(struct race *races, size_t race_count, const struct counter *counter, struct plan plan);

/* calloc that ends the program with a message when memory runs out. */
void *allocate(size_t count, size_t size);

#endif
