/* Asks the CPU and the operating system which features kernels may use. */
#include "backend.h"

#if defined(QK_AMD64)
#include <cpuid.h>

static int all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* From Zen 5 on, a vector instruction takes two cycles and a scalar one still one. */
static int prefers_scalar_block(void)
{
    unsigned a, b, c, d;
    if (!__get_cpuid(0, &a, &b, &c, &d) || b != signature_AMD_ebx || !__get_cpuid(1, &a, &b, &c, &d))
        return 0;
    return (a >> 8 & 0xf) + (a >> 20 & 0xff) >= 0x1a;
}

/* A hypervisor may hide any bit, so none is taken to imply another. Cores with AVX-512 but no IFMA lower their clock
 * for it, and stay on AVX2. */
static int present_features(void)
{
    const unsigned ymm_saved = 0x06, zmm_saved = 0xe6;
    const unsigned vbmi = 1U << 1, vbmi2 = 1U << 6, vaes = 1U << 9, vpclmulqdq = 1U << 10; /* old compilers lack these */
    const unsigned avx512 = bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ | bit_AVX512IFMA | bit_ADX;
    unsigned a, b, c, d, older, xcr0;
    if (!__get_cpuid(1, &a, &b, &older, &d) || !all(older, bit_OSXSAVE | bit_AVX))
        return 0;
    __asm__ __volatile__("xgetbv" : "=a"(xcr0), "=d"(d) : "c"(0));
    if (!all(xcr0, ymm_saved) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !all(b, bit_AVX2 | bit_BMI | bit_BMI2))
        return 0;
    int features = QK_AVX2;
    if (all(older, bit_AES | bit_PCLMUL))
        features |= all(c, vaes | vpclmulqdq) ? QK_AES | QK_VAES : QK_AES;
    if (all(b, bit_SHA))
        features |= QK_SHA;
    if (all(xcr0, zmm_saved) && all(b, avx512) && all(c, vbmi))
        features |= all(c, vbmi2) ? QK_AVX512 | QK_VBMI2 : QK_AVX512;
    return prefers_scalar_block() ? features | QK_SCALAR_BLOCK : features;
}

#elif defined(QK_ARM) && defined(__ARM_NEON)
static int present_features(void)
{
    return QK_NEON;
}

#elif defined(QK_ARM)
#include "hwcap.h"

static int present_features(void)
{
    return hardware_capabilities() & QK_CAP_NEON ? QK_NEON : 0;
}

#elif defined(QK_ARM64)
#include "hwcap.h"

static int present_features(void)
{
    unsigned long bits = hardware_capabilities();
#if defined(__ARM_FEATURE_AES) || defined(__ARM_FEATURE_CRYPTO)
    bits |= QK_CAP_AES | QK_CAP_PMULL;
#endif
#if defined(__ARM_FEATURE_SHA2) || defined(__ARM_FEATURE_CRYPTO)
    bits |= QK_CAP_SHA2;
#endif
    return QK_NEON | (bits & QK_CAP_AES ? QK_AES : 0) | (bits & QK_CAP_PMULL ? QK_PMULL : 0) | (bits & QK_CAP_SHA2 ? QK_SHA : 0);
}
#endif

#ifdef QK_VECTOR_NAME
int qk_choice = QK_UNPROBED;

int qk_cpu_features(void)
{
    return present_features() & QK_NEEDED_FEATURES;
}

int qk_probe(void)
{
    int features = qk_cpu_features(), choice = features != 0 ? features : QK_NO_FEATURES;
    __atomic_store_n(&qk_choice, choice, __ATOMIC_RELAXED);
    return choice;
}
#endif
