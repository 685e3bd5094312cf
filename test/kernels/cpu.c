/* The CPU features that a contract may name. */
#include <string.h>

#include "checks.h"

#ifdef __x86_64__
#include <cpuid.h>

enum { EBX = 1, ECX = 2 };

static const struct feature {
    const char *name;
    unsigned leaf, word, bit, uses_ymm;
} known[] = {
    {"pclmul", 1, ECX, 1, 0}, {"ssse3", 1, ECX, 9, 0},   {"fma", 1, ECX, 12, 1},        {"sse41", 1, ECX, 19, 0},
    {"movbe", 1, ECX, 22, 0}, {"popcnt", 1, ECX, 23, 0}, {"aes", 1, ECX, 25, 0},        {"avx", 1, ECX, 28, 1},
    {"bmi1", 7, EBX, 3, 0},   {"avx2", 7, EBX, 5, 1},    {"bmi2", 7, EBX, 8, 0},        {"adx", 7, EBX, 19, 0},
    {"sha", 7, EBX, 29, 0},   {"vaes", 7, ECX, 9, 1},    {"vpclmulqdq", 7, ECX, 10, 1},
    {"lzcnt", 0x80000001, ECX, 5, 0},
};

static int is_present(const struct feature *feature)
{
    unsigned words[4];
    return __get_cpuid_count(feature->leaf, 0, &words[0], &words[1], &words[2], &words[3]) &&
           (words[feature->word] >> feature->bit & 1) && (!feature->uses_ymm || __builtin_cpu_supports("avx"));
}
#else
#include <sys/auxv.h>

static const struct feature {
    const char *name;
    unsigned bit;
} known[] = {{"neon", 12}};

static int is_present(const struct feature *feature)
{
    return (getauxval(AT_HWCAP) >> feature->bit & 1) != 0;
}
#endif

static const struct feature *find(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT(known); i++)
        if (strlen(known[i].name) == length && memcmp(known[i].name, name, length) == 0)
            return &known[i];
    fail("needs the feature %.*s, which test/kernels/cpu.c does not know", (int)length, name);
}

const char *missing_feature(const char *features)
{
    while (*features) {
        size_t length = strcspn(features, " ");
        const struct feature *feature = find(features, length);
        if (!is_present(feature))
            return feature->name;
        features += length + strspn(features + length, " ");
    }
    return NULL;
}
