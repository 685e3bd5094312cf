/* A kernel agrees with its twin just above the lengths at which a count that is too narrow would wrap. */
#define _GNU_SOURCE
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checks.h"

/* A longer buffer is this much memory, mapped again and again. No power of two is a multiple of it. */
enum { RING = 259 << 16 };

struct ring {
    uint8_t *start;
    size_t length, used;
};

static void repeat_memory(uint8_t *start, size_t length)
{
    int file = memfd_create("ring", 0);
    if (file < 0 || ftruncate(file, RING) != 0)
        fail("cannot make a file in memory");
    for (size_t at = 0; at < length; at += RING)
        if (mmap(start + at, RING, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
            fail("cannot map memory");
    close(file);
}

static struct ring map_ring(uint64_t bytes, uint64_t seed)
{
    struct ring ring = {.length = bytes + 8, .used = bytes};
    if (bytes > RING)
        ring = (struct ring){.length = (bytes + RING - 1) / RING * RING, .used = RING};
    int protection = bytes > RING ? PROT_NONE : PROT_READ | PROT_WRITE;
    ring.start = mmap(NULL, ring.length, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (ring.start == MAP_FAILED)
        fail("cannot map memory");
    if (bytes > RING)
        repeat_memory(ring.start, ring.length);
    for (size_t at = 0; at < ring.used; at += 8) {
        uint64_t word = next_random(&seed);
        memcpy(ring.start + at, &word, 8);
    }
    return ring;
}

/* Moves one integer up to the next value that the contract allows. */
static int move_up(struct call *call, int i)
{
    for (int tries = 0; tries < 64; tries++, call->integers[i]++)
        if (meets_requirements(call, 1U << i))
            return 1;
    return 0;
}

/* Buffers that do not grow with the length are filled as for a short call. */
static void run_side(struct call *small, const struct call *large, enum side side, struct ring *rings)
{
    const struct kernel *kernel = large->kernel;
    uint64_t arguments[MAX_PARAMETERS];
    fill(small, RANDOM_SECRETS, side);
    EACH_PARAMETER(i, kernel) {
        arguments[i] = large->integers[i];
        if (kernel->parameters[i].access == INTEGER)
            continue;
        rings[i] = map_ring(large->bytes[i], (unsigned)i);
        if (large->bytes[i] == small->bytes[i])
            memcpy(rings[i].start, small->data[i], small->bytes[i]);
        arguments[i] = (uintptr_t)rings[i].start;
    }
    circumstance = side == TWIN ? "in the twin" : "on long buffers";
    (side == TWIN ? kernel->call_twin : kernel->call)(arguments);
}

static void just_above(const struct kernel *kernel, int length, uint64_t bytes)
{
    struct call small = {.kernel = kernel, .seed = bytes};
    struct ring twin[MAX_PARAMETERS] = {{0}}, own[MAX_PARAMETERS] = {{0}};
    EACH_PARAMETER(i, kernel) {
        small.integers[i] = 1;
        if (kernel->parameters[i].access == INTEGER && !move_up(&small, i))
            return;
    }
    struct call large = small;
    large.integers[length] = bytes / unit_of(kernel, length) + 37;
    if (!move_up(&large, length) || !meets_requirements(&large, integers_of(kernel)))
        return;
    kernel->measure(small.integers, small.bytes);
    kernel->measure(large.integers, large.bytes);
    current_call = &large;
    run_side(&small, &large, TWIN, twin);
    run_side(&small, &large, KERNEL, own);
    EACH_PARAMETER(i, kernel) {
        if (!own[i].start || !twin[i].start)
            continue;
        if (!is_opaque(kernel, i) && memcmp(own[i].start, twin[i].start, own[i].used) != 0)
            fail("%s differs from the twin's", kernel->parameters[i].name);
        munmap(own[i].start, own[i].length);
        munmap(twin[i].start, twin[i].length);
    }
    current_call = NULL;
    release(&small);
}

static void above_power_of_two(const struct kernel *kernel, int exponent)
{
    EACH_PARAMETER(i, kernel)
        if (kernel->lengths >> i & 1)
            just_above(kernel, i, (uint64_t)1 << exponent);
}

void check_long(const struct kernel *kernel)
{
    above_power_of_two(kernel, 16);
}

void check_longer(const struct kernel *kernel)
{
    if (!quick)
        above_power_of_two(kernel, 24);
}

void check_huge(const struct kernel *kernel)
{
    if (sizeof(size_t) < 8)
        fail("the buffers do not fit in 32 bits");
    above_power_of_two(kernel, 31);
    above_power_of_two(kernel, 32);
}
