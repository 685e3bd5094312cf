/* All that the counters ask of the CPU and the kernel. The tests link a fake in place of hardware.c. */
#ifndef BENCH_HARDWARE_H
#define BENCH_HARDWARE_H

#include <stdbool.h>
#include <stdint.h>

/* A descriptor that counts this thread's cycles, or -1. */
int hardware_perf_open(bool exclude_kernel);
uint64_t hardware_perf_read(int descriptor);

/* ARMv7's performance monitor. Unless the kernel has opened it to programs, each of these raises SIGILL. */
bool hardware_has_pmu(void);
uint32_t hardware_read_pmcr(void);
void hardware_write_pmcr(uint32_t value);
void hardware_write_pmcntenset(uint32_t value);
uint32_t hardware_read_pmccntr(void);

bool hardware_has_tsc(void);
uint64_t hardware_read_tsc(void);

uint64_t hardware_nanoseconds(void);
void hardware_stay_on_this_core(void);

/* The yardstick: additions that each wait for the last, and so take one cycle each on any real core. */
#define ADDS_PER_TURN 250
void hardware_add_chain(unsigned long turns);

#endif
