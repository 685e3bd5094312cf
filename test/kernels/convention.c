/* Calls a kernel from a stub that sets and records every register, on a painted stack. */
#include <string.h>

#include "checks.h"
#include "machine.h"

struct registers stub_before, stub_after;
static const int argument_registers[] = {ARGUMENT_REGISTERS};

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
        if (size < sizeof(uintptr_t) && sizeof(uintptr_t) == 8) /* on ARMv7 the caller extends */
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

static int vector_width(void)
{
    static int width = SHORT_VECTORS ? 0 : VECTOR_BYTES;
    if (!width)
        width = missing_feature("avx") ? 16 : missing_feature("avx512f avx512bw") ? 32 : 64;
    return width;
}

static void draw_registers(uint64_t random)
{
    for (size_t i = 0; i < CORES; i++)
        stub_before.core[i] = (uintptr_t)next_random(&random);
    for (size_t i = 0; i < VECTORS; i++) {
        uint64_t words[] = {next_random(&random), next_random(&random)};
        for (size_t at = 0; at < VECTOR_BYTES; at += sizeof words)
            memcpy(stub_before.vector[i] + at, words, sizeof words);
    }
    for (int i = 0; i < MASKS; i++)
        stub_before.mask[i] = next_random(&random);
}

static struct frame call_from_stub(const struct call *call, const struct placed *placed, unsigned alignment)
{
    const struct kernel *kernel = call->kernel;
    if (kernel->stack_bytes > STACK_BYTES / 2)
        fail("uses more stack than the checker has");

    struct frame frame = {.pointer = stack + STACK_BYTES - CALLER_BYTES - 64 - alignment * STACK_ALIGNMENT % 64};
    frame.bottom = frame.pointer - kernel->stack_bytes - BEYOND;
    memset(frame.bottom, PAINT, (size_t)(stack + STACK_BYTES - frame.bottom));
    draw_registers(call->seed);
    stub_before.core[STACK_POINTER] = (uintptr_t)frame.pointer;
    frame.arguments_end = pass_arguments(kernel, placed->arguments, frame.pointer);
    stub_call(kernel->address, vector_width());
    return frame;
}

static int is_all(uint8_t byte, const uint8_t *start, const uint8_t *end)
{
    return start[0] == byte && memcmp(start, start + 1, (size_t)(end - start - 1)) == 0;
}

static void fail_at_core(const char *complaint, size_t number)
{
    const char *name = &CORE_NAMES[4 * number];
    fail("%s %.*s", complaint, (int)strcspn(name, " "), name);
}

static void check_registers(void)
{
    for (size_t i = 0; i < CORES; i++)
        if (PRESERVED >> i & 1 && stub_after.core[i] != stub_before.core[i])
            fail_at_core("changes", i);
    for (int i = 0; i < VECTORS; i++) {
        if (SAVED_VECTORS >> i & 1 && memcmp(stub_after.vector[i], stub_before.vector[i], SAVED_BYTES) != 0)
            fail("changes " VECTOR_NAME "%d", i);
        if (SHORT_VECTORS >> i & 1 && !is_all(0, stub_after.vector[i] + 16, stub_after.vector[i] + VECTOR_BYTES))
            fail("leaves the upper part of " VECTOR_NAME "%d in use", i);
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
        memcpy(&result, stub_after.core, sizeof result);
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
        for (size_t i = result_words; i < CORES; i++)
            if (stub_after.core[i] != first.core[i])
                fail_at_core("leaves a secret in", i);
        for (int i = 0; i < VECTORS; i++)
            if (memcmp(stub_after.vector[i], first.vector[i], VECTOR_BYTES) != 0)
                fail("leaves a secret in " VECTOR_NAME "%d", i);
        for (int i = 0; i < MASKS; i++)
            if (stub_after.mask[i] != first.mask[i])
                fail("leaves a secret in k%d", i);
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
