/* What the build knew: the commit, the compiler, and in the board kit the model's figures for this very code. */
#ifndef BENCH_BUILT_IN_H
#define BENCH_BUILT_IN_H

#include <stddef.h>

struct modelled {
    const char *name; /* of a primitive, or of a probe, whose implementation is "probe" and whose length is 0 */
    const char *implementation;
    size_t len;
    unsigned long cycles;
};

extern const char built_arch[], built_commit[], built_compiler[], modelled_source[];
extern const struct modelled modelled_figures[]; /* ends with a null row */

/* 0 if there is no such figure. */
unsigned long modelled_cycles(const char *name, const char *implementation, size_t len);

#endif
