/* Finds the best way to count cycles on this machine. */
#ifndef BENCH_COUNTER_H
#define BENCH_COUNTER_H

#include <stdbool.h>
#include <stdint.h>

struct counter {
    const char *name;
    uint64_t (*read)(void);
    uint64_t mask;   /* of the bits that it has */
    bool exact;      /* a tick is a cycle; otherwise ticks are scaled by the add chain, and figures are estimates */
    double rate;     /* ticks a cycle, when the counter was found */
    double overhead; /* ticks between two reads with nothing between them */
    double grain;    /* cycles that a reading may be off by */
};

/* Tries perf_event, pmccntr, tsc and clock in that order, or only `wanted` unless it is NULL. */
bool counter_find(struct counter *counter, const char *wanted);
bool counter_name_is_known(const char *name);

double counter_ticks_since(const struct counter *counter, uint64_t start);

/* Times an add chain of about `cycles` cycles. A disturbance can only make the result too large. */
double counter_ticks_per_cycle(const struct counter *counter, double cycles);

#endif
