/* What the build knew: the commit, the compiler, and in the board kit the models' figures. */
#ifndef BENCH_BUILT_IN_H
#define BENCH_BUILT_IN_H

#include <stddef.h>

struct modelled {
    const char *core; /* as tools/cycles names it */
    const char *name; /* of a primitive, or of a probe, whose implementation is "probe" and whose length is 0 */
    const char *implementation;
    size_t len;
    unsigned long cycles;
};

extern const char built_arch[], built_commit[], built_compiler[];
extern const struct modelled modelled_figures[]; /* ends with a null row */

struct model {
    const char *core, *description;
};

/* The model of that core, or else the first that the build has, or else NULL. */
const struct model *model_find(const char *core);

/* 0 if there is no such figure, or no model. */
unsigned long modelled_cycles(const struct model *model, const char *name, const char *implementation, size_t len);

#endif
