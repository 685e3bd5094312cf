/* A dynamic linker binds a function of the C library at its first call, and saves every register on the stack to do
 * so. This makes those calls before the program starts, when no register holds a secret. */
#include "kernels.h"

#if defined(__GNUC__) && defined(__ELF__) && defined(__unix__)
/* Under names that the compiler does not know, so that it cannot do the work in line. */
void *call_memcpy(void *out, const void *in, size_t len) __asm__("memcpy");
void *call_memmove(void *out, const void *in, size_t len) __asm__("memmove");
void *call_memset(void *out, int byte, size_t len) __asm__("memset");

__attribute__((constructor(101))) void qk_bind_early(void)
{
    uint8_t a[64] = {0}, b[64] = {0};
    size_t len = 1;
    __asm__ __volatile__("" : "+r"(len) : "r"(a), "r"(b) : "memory");
    call_memcpy(a, b, len);
    call_memmove(a, b, len);
    call_memset(a, 0, len);
#ifdef _FORTIFY_SOURCE /* these become calls of other functions */
    memcpy(a, b, len);
    memmove(b + 1, b, len);
    wipe(a + 1, len);
    __asm__ __volatile__("" : : "r"(a), "r"(b) : "memory");
#endif
#if (defined(QK_ARM) || defined(QK_ARM64)) && !defined(QK_ASSUMED_FEATURES)
    (void)qk_cpu_features(); /* it asks the C library */
#endif
}
#else
void qk_bind_early(void)
{
}
#endif
