#include "probes.h"

#ifdef __arm__
call_fn probe_vadd, probe_vsra, probe_umlal;
call_fn probe_reload_0, probe_reload_16, probe_reload_24, probe_reload_32, probe_reload_48, probe_reload_64;

#define RELOAD(distance) {"reload_" #distance, "vst1, " #distance " vadd, vld1 of the same bytes", probe_reload_##distance}

const struct probe probes[] = {
    {"vadd", "one independent vadd.i32 on q registers", probe_vadd},
    {"vsra", "one independent vsra.u32 on q registers", probe_vsra},
    {"umlal", "one umlal in each of two chains", probe_umlal},
    RELOAD(0),
    RELOAD(16),
    RELOAD(24),
    RELOAD(32),
    RELOAD(48),
    RELOAD(64),
};
const size_t probe_count = COUNT(probes);
#else
const struct probe probes[1];
const size_t probe_count = 0;
#endif
