/* The CPU features that a contract may name. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"

#ifdef __x86_64__
#include <cpuid.h>

enum { EBX = 1, ECX = 2 };
enum { YMM = 0x06, ZMM = 0xe6 }; /* the bits of XCR0 that say that the system keeps such registers */

static const struct feature {
    const char *name;
    unsigned leaf, word, bit, state;
} known[] = {
    {"pclmul", 1, ECX, 1, 0},         {"ssse3", 1, ECX, 9, 0},         {"fma", 1, ECX, 12, YMM},
    {"sse41", 1, ECX, 19, 0},         {"movbe", 1, ECX, 22, 0},        {"popcnt", 1, ECX, 23, 0},
    {"aes", 1, ECX, 25, 0},           {"avx", 1, ECX, 28, YMM},        {"bmi1", 7, EBX, 3, 0},
    {"avx2", 7, EBX, 5, YMM},         {"bmi2", 7, EBX, 8, 0},          {"avx512f", 7, EBX, 16, ZMM},
    {"avx512dq", 7, EBX, 17, ZMM},    {"adx", 7, EBX, 19, 0},          {"avx512ifma", 7, EBX, 21, ZMM},
    {"sha", 7, EBX, 29, 0},           {"avx512bw", 7, EBX, 30, ZMM},   {"avx512vl", 7, EBX, 31, ZMM},
    {"avx512vbmi", 7, ECX, 1, ZMM},   {"avx512vbmi2", 7, ECX, 6, ZMM}, {"vaes", 7, ECX, 9, YMM},
    {"vpclmulqdq", 7, ECX, 10, YMM},  {"lzcnt", 0x80000001, ECX, 5, 0},
};

static unsigned kept_state(void)
{
    unsigned low = 0, high;
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

static int is_present(const struct feature *feature)
{
    unsigned words[4];
    return __get_cpuid_count(feature->leaf, 0, &words[0], &words[1], &words[2], &words[3]) &&
           (words[feature->word] >> feature->bit & 1) && (feature->state & ~kept_state()) == 0;
}
#else
#include <sys/auxv.h>

static const struct feature {
    const char *name;
    unsigned bit; /* of HWCAP */
} known[] = {
#ifdef __aarch64__
    {"neon", 1}, {"aes", 3}, {"pmull", 4}, {"sha2", 6}, {"sha3", 17}, {"sha512", 21}, {"dit", 24},
#else
    {"neon", 12},
#endif
};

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
    const char *missing = NULL, *hidden = getenv("QK_WITHOUT"); /* to try the way that a lesser CPU takes */
    while (*features) {
        size_t length = strcspn(features, " ");
        const struct feature *feature = find(features, length);
        if (!missing && (!is_present(feature) || (hidden && strcmp(hidden, feature->name) == 0)))
            missing = feature->name;
        features += length + strspn(features + length, " ");
    }
    return missing;
}
