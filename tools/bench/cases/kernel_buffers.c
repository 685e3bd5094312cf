#include "kernels.h"

_Alignas(64) uint8_t kernel_buffers[KERNEL_BUFFERS][KERNEL_ROOM];

/* With this one the first five buffers begin with points of Ed25519, so that no kernel is timed on an early refusal. */
uint32_t kernel_seed = 88;

void kernel_fill(size_t count, unsigned zeroed)
{
    for (size_t buffer = 0; buffer < count; buffer++) {
        uint32_t state = kernel_seed + 0x9e3779b9 * (uint32_t)(buffer + 1);

        for (size_t i = 0; i < KERNEL_ROOM; i++) {
            state = state * 1664525 + 1013904223;
            kernel_buffers[buffer][i] = zeroed >> buffer & 1 ? 0 : (uint8_t)(state >> 24);
        }
    }
}
