#include "probes.h"

#include "glue/core/backend.h"

#if defined(__arm__)
call_fn probe_vadd, probe_vsra, probe_umlal, probe_hold;
call_fn probe_reload_0, probe_reload_16, probe_reload_24, probe_reload_32, probe_reload_48, probe_reload_64;

#define RELOAD(n) {"reload_" #n, "vst1, " #n " vadd, vld1 of the same bytes", probe_reload_##n}

const struct probe probes[] = {
    {"vadd", "one independent vadd.i32 on q registers", probe_vadd},
    {"vsra", "one independent vsra.u32 on q registers", probe_vsra},
    {"umlal", "one umlal in each of two chains", probe_umlal},
    {"hold", "a vld1 of three cycles, and five mov", probe_hold},
    RELOAD(0),
    RELOAD(16),
    RELOAD(24),
    RELOAD(32),
    RELOAD(48),
    RELOAD(64),
};

size_t probes_available(void) { return qk_force_backend("neon") == 0 ? COUNT(probes) : 0; }
#elif defined(__x86_64__)
static void probe_nop(struct job *job)
{
    (void)job;
    for (int i = 0; i < PROBE_STEPS / 128; i++)
        __asm__ volatile(".rept 128; nopl (%rax); .endr");
}

const struct probe probes[] = {{"nop", "one no-op", probe_nop}};

size_t probes_available(void) { return COUNT(probes); }
#else
const struct probe probes[1];

size_t probes_available(void) { return 0; }
#endif
