/* The registers and the calling convention of the target that the checker is built for. Masks have a bit a register. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdint.h>

#if defined(__x86_64__)
enum { CORES = 16, VECTORS = 32, VECTOR_BYTES = 64, MASKS = 8, STACK_POINTER = 4, STACK_ALIGNMENT = 16 };
enum { SAVED_VECTORS = 0, SAVED_BYTES = 0, SHORT_VECTORS = 0xffff }; /* short: all but 16 bytes must come back zero */
#define PRESERVED 0xf038U
#define ARGUMENT_REGISTERS 7, 6, 2, 1, 8, 9
#define CORE_NAMES "rax rcx rdx rbx rsp rbp rsi rdi r8  r9  r10 r11 r12 r13 r14 r15 "
#define VECTOR_NAME "zmm"
#elif defined(__aarch64__)
enum { CORES = 32, VECTORS = 32, VECTOR_BYTES = 16, MASKS = 0, STACK_POINTER = 31, STACK_ALIGNMENT = 16 };
enum { SAVED_VECTORS = 0xff00, SAVED_BYTES = 8, SHORT_VECTORS = 0 };
#define PRESERVED 0xbffc0000U
#define ARGUMENT_REGISTERS 0, 1, 2, 3, 4, 5, 6, 7
#define CORE_NAMES                                                     \
    "x0  x1  x2  x3  x4  x5  x6  x7  x8  x9  x10 x11 x12 x13 x14 x15 " \
    "x16 x17 x18 x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 x30 sp  "
#define VECTOR_NAME "v"
#elif defined(__arm__)
enum { CORES = 16, VECTORS = 16, VECTOR_BYTES = 16, MASKS = 0, STACK_POINTER = 13, STACK_ALIGNMENT = 8 };
enum { SAVED_VECTORS = 0xf0, SAVED_BYTES = 16, SHORT_VECTORS = 0 };
#define PRESERVED 0x2ff0U
#define ARGUMENT_REGISTERS 0, 1, 2, 3
#define CORE_NAMES "r0  r1  r2  r3  r4  r5  r6  r7  r8  r9  r10 r11 r12 sp  lr  pc  "
#define VECTOR_NAME "q"
#else
#error "the kernel checker does not know this target"
#endif

/* amd64.s, arm.s and arm64.s know this layout. */
struct registers {
    uintptr_t core[CORES];
    uint8_t vector[VECTORS][VECTOR_BYTES];
    uint64_t control; /* the floating-point modes, and amd64's direction flag; recorded, never set */
    uint64_t mask[8];
};

/* Calls the function with the registers of stub_before, and records them in stub_after. On amd64 it takes those that
 * the CPU has, with vectors of `width` bytes. */
extern struct registers stub_before, stub_after;
void stub_call(void (*function)(void), int width);

#endif
