/* Bare kernels, as kernel_table.py makes them callable from their contracts. */
#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include "job.h"

enum {
    KERNEL_BUFFERS = 16,
    KERNEL_ROOM = 65536 + 320 /* for each buffer; the excess keeps them at different places in a page */
};

/* The job's `len` stands for the kernel's first size, such as `len` or `blocks`. */
struct kernel {
    const char *name;
    const char *size_name;       /* "" if it has no size */
    const char *other_integers;  /* as text */
    size_t usual_size;
    bool (*allows)(size_t size); /* NULL if the file has no contract for it */
    call_fn *prepare, *call;
    call_fn *prepare_twin, *call_twin;
    bool (*has_twin)(void);
    unsigned compared; /* a bit for each buffer whose layout the twin shares */
};

extern const struct kernel kernels[]; /* ends with a null row */
extern uint8_t kernel_buffers[KERNEL_BUFFERS][KERNEL_ROOM];
extern uint32_t kernel_seed;

/* Fills the first `count` buffers from the seed, but with zeros where `zeroed` has a bit. */
void kernel_fill(size_t count, unsigned zeroed);

#endif
