/* What machine this is. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include <stdbool.h>
#include <stdio.h>

struct host {
    char cpu[200];
    const char *model; /* the cycle model for this core, or "" */
    bool emulated; /* as far as /proc/cpuinfo gives it away */
    bool avx512;
};

struct host host_find(void);

/* From the text of /proc/cpuinfo, or NULL, as a program for ARM or for something else sees it. */
struct host host_describe(FILE *cpuinfo, bool arm_program);

#endif
