/* Small loops that put the Cortex-A8 model's open assumptions to a real core. They need NEON. */
#ifndef BENCH_PROBES_H
#define BENCH_PROBES_H

#define PROBE_STEPS 1024 /* in one call */

#ifndef __ASSEMBLER__
#include "job.h"

#define PROBE_BUFFER 64

struct probe {
    const char *name;
    const char *step;
    call_fn *call;
};

extern const struct probe probes[];
extern const size_t probe_count;
#endif

#endif
