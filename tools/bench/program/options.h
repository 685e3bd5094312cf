/* The command line of qkern-bench. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "implementation.h"

#define UNALIGNED_OFFSET 1

struct options {
    char **patterns; /* of primitives; all if there is none */
    size_t pattern_count;
    size_t *lengths; /* each primitive's own if NULL */
    size_t length_count;
    const char *only;    /* implementations, with commas between; the usual ones if NULL */
    const char *counter; /* the best if NULL */
    const char *neighbour; /* the CPU that --busy names, or NULL */
    double seconds;
    bool aligned, unaligned, full, json, quiet, list, test, avx512, busy, kernels;
};

/* Ends the program on --help, and with status 2 on a mistake. */
struct options options_read(int argc, char **argv);

_Noreturn void options_refuse(const char *format, const char *word);

bool options_want_primitive(const struct options *options, const struct primitive *primitive);
bool options_name_implementation(const struct options *options, const char *name);

/* Points `lengths` at those to be timed, and returns how many they are. */
size_t options_lengths(const struct options *options, const struct primitive *primitive, const size_t **lengths);

#endif
