/* What machine this is. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include <stdbool.h>
#include <stdio.h>

struct host {
    char cpu[200];
    bool emulated; /* as far as /proc/cpuinfo gives it away */
    bool avx512;
};

struct host host_find(void);

/* From the text of /proc/cpuinfo, or NULL, as a program for 32-bit ARM or for something else sees it. */
struct host host_describe(FILE *cpuinfo, bool arm_program);

#endif
