/* Buffers, repeatable random numbers, and the walk over the back ends. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#include "glue/core/backend.h"

static uint64_t random_state;
static void **buffers;
static size_t buffer_count, buffer_room;

void seed_random(uint64_t seed)
{
    random_state = seed;
}

/* Steele, Lea and Flood's SplitMix64. */
uint64_t random_number(void)
{
    uint64_t x = random_state += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

void randomize(uint8_t *p, size_t len)
{
    uint64_t x = 0;
    for (size_t i = 0; i < len; i++, x >>= 8) {
        if (i % 8 == 0)
            x = random_number();
        p[i] = (uint8_t)x;
    }
}

static void *needed(void *memory)
{
    if (memory == NULL) {
        puts("FAIL out of memory");
        exit(1);
    }
    return memory;
}

uint8_t *zero_bytes(size_t len)
{
    if (buffer_count == buffer_room) {
        buffer_room = 2 * buffer_room + 64;
        buffers = needed(realloc(buffers, buffer_room * sizeof *buffers));
    }
    return buffers[buffer_count++] = needed(calloc(len > 0 ? len : 1, 1));
}

uint8_t *random_bytes(size_t len)
{
    uint8_t *p = zero_bytes(len);
    randomize(p, len);
    return p;
}

uint8_t *copy_of(const void *bytes, size_t len)
{
    return memcpy(zero_bytes(len), bytes, len);
}

void free_buffers(void)
{
    while (buffer_count > 0)
        free(buffers[--buffer_count]);
}

int best_only;

const char *next_backend(const char *previous)
{
    size_t next = 0;
    if (best_only && previous != NULL)
        return NULL;
    while (previous != NULL && strcmp(qk_level(next++), previous) != 0)
        continue;
    qk_force_backend(qk_level(next));
    return qk_level(next);
}
