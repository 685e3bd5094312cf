/* Whose kernels a build can take, by the compiler's own macros. The Makefile reads its ARCH from here. */
#ifndef QK_TARGET_H
#define QK_TARGET_H

#if defined(__linux__) || defined(__FreeBSD__) || defined(__NetBSD__) || defined(__OpenBSD__)
#define QK_CAN_ASK_SYSTEM /* what an ARM core has */
#endif

/* The committed kernels are ELF. A build that has them in one of these formats defines QK_RESPELT. */
#if defined(__APPLE__)
#define QK_MACHO
#elif defined(_WIN32) || defined(__CYGWIN__)
#define QK_COFF
#endif

/* For bare metal, GCC writes no note on the stack, and its linker warns if only some objects have one. */
#if defined(__ELF__) && !defined(__unix__) && !defined(__linux__) && !defined(__clang__)
#define QK_NO_STACK_NOTES
#endif

#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#define QK_MEMORY_SANITIZER
#endif
#endif

#if defined(QK_GENERIC)
#define QK_WHY_NO_KERNELS "QK_GENERIC is defined"
#elif defined(QK_MEMORY_SANITIZER)
#define QK_WHY_NO_KERNELS "MemorySanitizer does not see what assembly writes"
#elif !defined(__GNUC__) && !defined(__clang__)
#define QK_WHY_NO_KERNELS "they need GCC or Clang"
#elif !defined(__ELF__) && !(defined(QK_RESPELT) && (defined(QK_MACHO) || defined(QK_COFF)))
#define QK_WHY_NO_KERNELS "they are ELF, and this compiler makes another format"
#elif defined(__x86_64__) && (defined(__LP64__) || defined(_WIN64)) && !defined(__arm64ec__)
#define QK_AMD64
#elif defined(__AARCH64EL__) && (defined(__LP64__) || defined(_WIN64)) && defined(__ARM_NEON) && !defined(__arm64e__)
#define QK_ARM64
#elif !defined(__ELF__) || !defined(__ARMEL__) || !defined(__ARM_EABI__) || !defined(__ARM_ARCH_ISA_ARM)
#define QK_WHY_NO_KERNELS "there are none for this CPU, byte order and pointer size"
#elif defined(__ARM_NEON) || defined(QK_CAN_ASK_SYSTEM)
#define QK_ARM
#else
#define QK_WHY_NO_KERNELS "the compiler was not told of NEON, and there is no system to ask"
#endif

#endif
