/* A kernel's prototype and contract, as table.awk writes them from the header of its .s file. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_PARAMETERS = 12, MAX_REQUIREMENTS = 24 };

/* Below, a mask has bit i for parameter i, and arguments are arrays that hold integers and pointers alike. */
struct parameter {
    const char *name;
    enum { INTEGER, READS, WRITES, UPDATES } access;
    unsigned size; /* of the integer, or of an element */
    int secret;
    int exact_width;    /* uint32_t and its like hold data; size_t and unsigned count something */
    unsigned may_equal; /* a mask of the inputs that this output may replace */
    const char *made_by;
};

struct requirement {
    const char *text;
    unsigned mentions; /* a mask */
    int (*holds)(const uint64_t *arguments);
};

struct kernel {
    const char *name, *file, *features;
    size_t stack_bytes, result_size;
    int count;
    unsigned lengths; /* a mask of the integers that decide the size of a buffer */
    void (*address)(void);
    uint64_t (*call)(const uint64_t *arguments);
    uint64_t (*call_twin)(const uint64_t *arguments);
    void (*measure)(const uint64_t *arguments, uint64_t *bytes);
    struct parameter parameters[MAX_PARAMETERS];
    struct requirement requirements[MAX_REQUIREMENTS]; /* up to one with no text */
};

extern const struct kernel *const kernels[]; /* up to NULL */

#endif
