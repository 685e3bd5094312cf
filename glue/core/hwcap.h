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

#else
static unsigned long hardware_capabilities(void)
{
    return 0;
}
#endif

#endif
