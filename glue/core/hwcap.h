/* What an ARM core has, as each system tells it, in the bits of Linux's AT_HWCAP. C libraries disagree on the names. */
#ifndef QK_HWCAP_H
#define QK_HWCAP_H

#include <stddef.h>

enum { QK_CAP_NEON = 1 << 12 };                                     /* 32-bit */
enum { QK_CAP_AES = 1 << 3, QK_CAP_PMULL = 1 << 4, QK_CAP_SHA2 = 1 << 6 }; /* 64-bit */

#if defined(__linux__)
enum { HWCAP_ENTRY = 16 };

/* uClibc and old Androids have no getauxval. The others must not get a weak one, which a static link would leave out. */
#if defined(__UCLIBC__) || (defined(__ANDROID_API__) && __ANDROID_API__ < 18) || defined(QK_NO_GETAUXVAL)
#include <fcntl.h>
#include <unistd.h>

static unsigned long hardware_capabilities(void)
{
    unsigned long entry[2], bits = 0;
    int file = open("/proc/self/auxv", O_RDONLY);
    if (file < 0)
        return 0;
    while (read(file, entry, sizeof entry) == (ssize_t)sizeof entry)
        if (entry[0] == HWCAP_ENTRY)
            bits = entry[1];
    close(file);
    return bits;
}
#else
unsigned long getauxval(unsigned long type);

static unsigned long hardware_capabilities(void)
{
    return getauxval(HWCAP_ENTRY);
}
#endif

#elif defined(__FreeBSD__) || defined(__OpenBSD__)
int elf_aux_info(int type, void *value, int size) __attribute__((weak)); /* from FreeBSD 12 and OpenBSD 7.6 on */

static unsigned long hardware_capabilities(void)
{
    const int hwcap_entry = 25;
    unsigned long bits = 0;
    return elf_aux_info != NULL && elf_aux_info(hwcap_entry, &bits, sizeof bits) == 0 ? bits : 0;
}

#elif defined(__NetBSD__) && defined(__arm__)
int sysctlbyname(const char *name, void *value, size_t *size, const void *new_value, size_t new_size);

static unsigned long hardware_capabilities(void)
{
    int present = 0;
    size_t size = sizeof present;
    return sysctlbyname("machdep.neon_present", &present, &size, NULL, 0) == 0 && present ? QK_CAP_NEON : 0;
}

#elif defined(__NetBSD__)
#include <sys/types.h>

#include <aarch64/armreg.h>
#include <sys/sysctl.h>

static unsigned long hardware_capabilities(void)
{
    struct aarch64_sysctl_cpu_id id;
    size_t size = sizeof id;
    if (sysctlbyname("machdep.cpu0.cpu_id", &id, &size, NULL, 0) != 0)
        return 0;
    unsigned long aes = id.ac_aa64isar0 >> 4 & 15, sha2 = id.ac_aa64isar0 >> 12 & 15;
    return (aes >= 1 ? QK_CAP_AES : 0) | (aes >= 2 ? QK_CAP_PMULL : 0) | (sha2 >= 1 ? QK_CAP_SHA2 : 0);
}

#elif defined(__APPLE__)
/* Every 64-bit core of Apple's has these. */
static unsigned long hardware_capabilities(void)
{
    return QK_CAP_AES | QK_CAP_PMULL | QK_CAP_SHA2;
}

#elif defined(_WIN32)
__declspec(dllimport) int IsProcessorFeaturePresent(unsigned long feature);

static unsigned long hardware_capabilities(void)
{
    const unsigned long v8_crypto_instructions = 30;
    return IsProcessorFeaturePresent(v8_crypto_instructions) ? QK_CAP_AES | QK_CAP_PMULL | QK_CAP_SHA2 : 0;
}

#else
static unsigned long hardware_capabilities(void)
{
    return 0;
}
#endif

#endif
