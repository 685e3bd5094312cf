/* The outcome of a run, and the two ways to print it. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "cases/kernels.h"
#include "host.h"
#include "measure.h"
#include "options.h"

struct rejection {
    const struct primitive *primitive;
    const struct implementation *implementation;
};

/* A bare kernel at one size. The first two standings are timed. */
enum standing { TESTED, UNTESTED, WRONG, CANNOT_RUN, NO_CONTRACT, NOT_ALLOWED };
extern const char *const standings[];

struct bare {
    const struct kernel *kernel;
    size_t size;
    enum standing standing;
    struct runner runner;
};

struct report {
    struct options options;
    struct host host;
    struct counter counter;
    struct implementation implementations[MOST_IMPLEMENTATIONS];
    size_t implementation_count;
    size_t passed;
    struct rejection *rejections;
    size_t rejection_count;
    struct race *races; /* by primitive, then offset, then length */
    size_t race_count;
    struct race probes; /* a runner for each, or none */
    struct bare *bare;  /* with --kernels, the races are theirs */
    size_t bare_count, wrong_kernels;
};

static inline bool report_is_estimate(const struct report *report)
{
    return !report->counter.exact || report->host.emulated;
}

void list_kernels(const struct options *options);
void take_kernels(struct report *report);

void print_tables(const struct report *report);
void print_json(const struct report *report);

/* The primitives, with the digests that a modelled run must reproduce. */
void print_json_list(const struct report *report);

#endif
