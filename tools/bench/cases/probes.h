/* Small loops that ask about the core. On ARM they test the Cortex-A8 model's open assumptions. On amd64 one shows
 * whether another thread shared the core, which halves the rate of no-ops and is otherwise hidden from a guest. */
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

/* How many of them this machine can run. */
size_t probes_available(void);
#endif

#endif
