/* Asks the CPU and the operating system whether the vector kernels can run. */
#include "backend.h"

#include <string.h>

#include "qkern.h"

#if defined(QK_AMD64)
#include <cpuid.h>

static int cpu_has_vectors(void)
{
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_AVX))
        return 0;
    __asm__ __volatile__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & 6) != 6) /* the system does not save the xmm and ymm registers */
        return 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2) && (b & bit_BMI) && (b & bit_BMI2);
}

int qk_extras;

static int cpu_extras(void)
{
    const unsigned aes = bit_AES | bit_PCLMUL, vaes = 1U << 9 | 1U << 10; /* VAES and VPCLMULQDQ */
    unsigned a, b, c, d;
    int extras = __get_cpuid(1, &a, &b, &c, &d) && (c & aes) == aes ? QK_EXTRA_AES : 0;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d))
        return extras;
    if (extras != 0 && (c & vaes) == vaes)
        extras |= QK_EXTRA_VAES;
    return b & bit_SHA ? extras | QK_EXTRA_SHA : extras;
}
#elif defined(QK_ARM)
#include <sys/auxv.h>

static int cpu_has_vectors(void)
{
    const unsigned long neon = 1 << 12; /* C libraries disagree on its name */
    return (getauxval(AT_HWCAP) & neon) != 0;
}
#endif

#ifdef QK_VECTOR_NAME
int qk_choice = QK_UNPROBED;

int qk_probe(void)
{
    int choice = cpu_has_vectors() ? QK_USE_VECTOR : QK_USE_REF;
#ifdef QK_AMD64
    __atomic_store_n(&qk_extras, cpu_extras(), __ATOMIC_RELAXED);
#endif
    __atomic_store_n(&qk_choice, choice, QK_AFTER_EXTRAS);
    return choice;
}

const char *qk_backend(void)
{
    return use_vector_kernels() ? QK_VECTOR_NAME : "ref";
}

int qk_force_backend(const char *name)
{
#ifdef QK_AMD64
    if (name != NULL && strcmp(name, "avx2-only") == 0 && cpu_has_vectors() && (cpu_extras() & ~QK_EXTRA_AES) != 0) {
        qk_probe();
        __atomic_store_n(&qk_extras, cpu_extras() & QK_EXTRA_AES, __ATOMIC_RELAXED);
        return 0;
    }
#endif
    if (name == NULL || (strcmp(name, QK_VECTOR_NAME) == 0 && cpu_has_vectors()))
        qk_probe();
    else if (strcmp(name, "ref") == 0)
        __atomic_store_n(&qk_choice, QK_USE_REF, __ATOMIC_RELAXED);
    else
        return -1;
    return 0;
}
#else
const char *qk_backend(void)
{
    return "ref";
}

int qk_force_backend(const char *name)
{
    return name == NULL || strcmp(name, "ref") == 0 ? 0 : -1;
}
#endif
