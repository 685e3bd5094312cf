/* Lets tests and the benchmark run the kernels that a lesser CPU would get. No other program links this file. */
#include <string.h>

#include "backend.h"

#ifdef QK_VECTOR_NAME
/* A level needs some features, leaves some out, and may add those that are only a preference. */
static const struct level {
    const char *name;
    int needs, without, with;
} levels[] = {
#if defined(QK_AMD64)
    {"avx512", QK_AVX512, 0, 0},
    {"avx2", QK_AVX2, QK_AVX512 | QK_VBMI2, 0},
    {"avx2-scalar", QK_AVX2, QK_AVX512 | QK_VBMI2, QK_SCALAR_BLOCK},
    {"avx2-only", QK_AVX2, ~(QK_AVX2 | QK_AES), 0},
#else
    {"neon", QK_NEON, 0, 0},
    {"neon-only", QK_NEON, ~QK_NEON, 0},
#endif
    {"ref", 0, ~0, QK_NO_FEATURES},
};
enum { LEVELS = sizeof levels / sizeof *levels };

/* What qk_choice is at this level, or 0 if the CPU cannot run it. */
static int choice_at(const struct level *level, int present)
{
    if ((present & level->needs) != level->needs)
        return 0;
    return (present & ~level->without) | (level->with & (QK_NEEDED_FEATURES | QK_NO_FEATURES));
}

static int is_listed(const struct level *level, int present)
{
    for (const struct level *earlier = levels; earlier < level; earlier++)
        if (choice_at(earlier, present) == choice_at(level, present))
            return 0;
    return choice_at(level, present) != 0;
}

const char *qk_level(size_t number)
{
    int present = qk_cpu_features();
    for (const struct level *level = levels; level < levels + LEVELS; level++)
        if (is_listed(level, present) && number-- == 0)
            return level->name;
    return NULL;
}

int qk_force_backend(const char *name)
{
    int present = qk_cpu_features();
    for (const struct level *level = levels; level < levels + LEVELS; level++) {
        if (is_listed(level, present) && (name == NULL || strcmp(name, level->name) == 0)) {
            __atomic_store_n(&qk_choice, choice_at(level, present), __ATOMIC_RELAXED);
            return 0;
        }
    }
    return -1;
}
#else
const char *qk_level(size_t number)
{
    return number == 0 ? "ref" : NULL;
}

int qk_force_backend(const char *name)
{
    return name == NULL || strcmp(name, "ref") == 0 ? 0 : -1;
}
#endif
