/* Calls a kernel from a stub that sets and records every register, on a painted stack. */
#include <string.h>

#include "checks.h"

#ifdef __x86_64__
enum { STACK_ALIGNMENT = 16, VECTOR_BYTES = 32, STACK_POINTER = 4, RESULT = 0 };
enum { PRESERVED = 0xf038, SAVED_VECTORS = 0 }; /* masks */
static const int argument_registers[] = {7, 6, 2, 1, 8, 9};
static const char *const names[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                    "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
#else
enum { STACK_ALIGNMENT = 8, VECTOR_BYTES = 16, STACK_POINTER = 13, RESULT = 0 };
enum { PRESERVED = 0x2ff0, SAVED_VECTORS = 0xf0 };
static const int argument_registers[] = {0, 1, 2, 3};
static const char *const names[] = {"r0", "r1", "r2",  "r3",  "r4",  "r5", "r6", "r7",
                                    "r8", "r9", "r10", "r11", "r12", "sp", "lr", "pc"};
#endif

/* amd64.s and arm.s know this layout. */
struct registers {
    uintptr_t core[16];
    uint8_t vector[16][VECTOR_BYTES];
    uintptr_t control; /* the floating-point modes, and amd64's direction flag; recorded, never set */
};
struct registers stub_before, stub_after;
void stub_call(void (*function)(void), int has_ymm);

enum { STACK_BYTES = 1 << 17, CALLER_BYTES = 256, BEYOND = 2048, PAINT = 0x5a };
static uint8_t stack[STACK_BYTES] __attribute__((aligned(64)));

static const struct effort effort = {.step = 7, .allowance = 0.25, .least = 4, .further = 0.02, .meter = cpu_seconds};

/* What a call has left on the stack. */
struct frame {
    uint8_t *bottom, *pointer, *arguments_end;
};

static uint8_t *pass_arguments(const struct kernel *kernel, const uint64_t *arguments, uint8_t *pointer)
{
    size_t registers = 0, on_stack = 0;
    EACH_PARAMETER(i, kernel) {
        size_t size = kernel->parameters[i].access == INTEGER ? kernel->parameters[i].size : sizeof(void *);
        size_t words = size > sizeof(uintptr_t) ? 2 : 1;
        uint64_t value = arguments[i];
        if (size < sizeof(uintptr_t) && sizeof(uintptr_t) == 8) /* on ARM the caller extends */
            value |= 0xa5c3f00fe1d2b487 << 8 * size;
        registers += registers % words;
        if (registers + words <= COUNT(argument_registers)) {
            memcpy(&stub_before.core[argument_registers[registers]], &value, words * sizeof(uintptr_t));
            registers += words;
        } else {
            on_stack += on_stack % words;
            memcpy(pointer + on_stack * sizeof(uintptr_t), &value, words * sizeof(uintptr_t));
            on_stack += words;
        }
    }
    return pointer + on_stack * sizeof(uintptr_t);
}

static struct frame call_from_stub(const struct call *call, const struct placed *placed, unsigned alignment)
{
    static int has_ymm = -1;
    const struct kernel *kernel = call->kernel;
    if (has_ymm < 0)
        has_ymm = VECTOR_BYTES == 32 && !missing_feature("avx");
    if (kernel->stack_bytes > STACK_BYTES / 2)
        fail("uses more stack than the checker has");

    struct frame frame = {.pointer = stack + STACK_BYTES - CALLER_BYTES - 64 - alignment * STACK_ALIGNMENT % 64};
    frame.bottom = frame.pointer - kernel->stack_bytes - BEYOND;
    memset(frame.bottom, PAINT, (size_t)(stack + STACK_BYTES - frame.bottom));
    uint64_t random = call->seed;
    for (size_t i = 0; i < 16; i++) {
        uint64_t words[] = {next_random(&random), next_random(&random)};
        memcpy(stub_before.vector[i], words, sizeof words);
        stub_before.core[i] = (uintptr_t)next_random(&random);
    }
    stub_before.core[STACK_POINTER] = (uintptr_t)frame.pointer;
    frame.arguments_end = pass_arguments(kernel, placed->arguments, frame.pointer);
    stub_call(kernel->address, has_ymm);
    return frame;
}

static int is_all(uint8_t byte, const uint8_t *start, const uint8_t *end)
{
    return start[0] == byte && memcmp(start, start + 1, (size_t)(end - start - 1)) == 0;
}

static void check_registers(void)
{
    for (int i = 0; i < 16; i++) {
        if (PRESERVED >> i & 1 && stub_after.core[i] != stub_before.core[i])
            fail("changes %s", names[i]);
        if (SAVED_VECTORS >> i & 1 && memcmp(stub_after.vector[i], stub_before.vector[i], VECTOR_BYTES) != 0)
            fail("changes d%d or d%d", 2 * i, 2 * i + 1);
        if (VECTOR_BYTES == 32 && !is_all(0, stub_after.vector[i] + 16, stub_after.vector[i] + VECTOR_BYTES))
            fail("leaves the upper half of ymm%d in use", i);
    }
    if (stub_after.control != stub_before.control)
        fail("changes a mode of the processor");
}

static void keeps_convention(struct call *call)
{
    struct placed placed;
    uint64_t result = 0;
    expect(call, RANDOM_SECRETS);
    for (unsigned alignment = 0; alignment < 64 / STACK_ALIGNMENT; alignment++) {
        place_somehow(&placed, call);
        struct frame frame = call_from_stub(call, &placed, alignment);
        check_registers();
        if (!is_all(PAINT, frame.bottom, frame.bottom + BEYOND))
            fail("uses more than the %zu bytes of stack that its header states", call->kernel->stack_bytes);
        if (!is_all(PAINT, frame.arguments_end, frame.pointer + CALLER_BYTES))
            fail("writes into its caller's frame");
        memcpy(&result, &stub_after.core[RESULT], sizeof result);
        compare(&placed, call, result);
    }
}

void check_convention(const struct kernel *kernel)
{
    for_each_call(kernel, effort, keeps_convention);
}

static void leaves_no_secret(struct call *call)
{
    static uint8_t first_stack[STACK_BYTES];
    struct registers first;
    struct placed placed;
    size_t result_words = (call->kernel->result_size + sizeof(uintptr_t) - 1) / sizeof(uintptr_t);
    for (enum secrets secrets = RANDOM_SECRETS; secrets <= ONE_SECRETS; secrets++) {
        fill(call, secrets, KERNEL);
        place_somehow(&placed, call);
        struct frame frame = call_from_stub(call, &placed, (unsigned)(call->seed / 100));
        size_t depth = (size_t)(frame.pointer - frame.bottom);
        if (secrets == RANDOM_SECRETS) {
            first = stub_after;
            memcpy(first_stack, frame.bottom, depth);
            continue;
        }
        for (size_t i = 0; i < 16; i++) {
            if (i >= RESULT + result_words && stub_after.core[i] != first.core[i])
                fail("leaves a secret in %s", names[i]);
            if (memcmp(stub_after.vector[i], first.vector[i], VECTOR_BYTES) != 0)
                fail("leaves a secret in %s%zu", VECTOR_BYTES == 32 ? "ymm" : "q", i);
        }
        if (memcmp(first_stack, frame.bottom, depth) != 0) {
            size_t at = 0;
            while (first_stack[at] == frame.bottom[at])
                at++;
            fail("leaves a secret on the stack, %zu bytes below its caller's", depth - at);
        }
    }
}

void check_residue(const struct kernel *kernel)
{
    if (has_secrets(kernel))
        for_each_call(kernel, effort, leaves_no_secret);
}
