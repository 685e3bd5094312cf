/* What the C twins of the classic programs are written in, and the program that compares each with its original. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union __attribute__((aligned(32))) {
    uint8_t b[32];
    uint16_t h[16];
    uint32_t w[8];
    int32_t sw[8];
    uint64_t q[4];
    int64_t sq[4];
    double d[4];
} vector;

#define B(...) ((vector){.b = {__VA_ARGS__}})
#define H(...) ((vector){.h = {__VA_ARGS__}})
#define W(...) ((vector){.w = {__VA_ARGS__}})
#define Q(...) ((vector){.q = {__VA_ARGS__}})
#define D(...) ((vector){.d = {__VA_ARGS__}})

/* The vector whose lane k, of the given kind, is the expression. */
#define LANES(kind, ...) ({ \
    vector z; \
    for (unsigned k = 0; k < sizeof z.kind / sizeof *z.kind; k++) z.kind[k] = (__VA_ARGS__); \
    z; })

#define AT(type, address) (((struct __attribute__((packed, may_alias)) { type value; } *)(uintptr_t)(address))->value)
#define GET(bytes, address) ({ vector y = {{0}}; memcpy(&y, (void *)(uintptr_t)(address), bytes); y; })
#define PUT(bytes, address, v) memcpy((void *)(uintptr_t)(address), &(v), bytes)
#define LOG(bytes, v) (PUT(bytes, trace, v), trace += (bytes))
#define ROR32(x, n) ((uint32_t)(x) >> (n) % 32 | (uint32_t)(x) << (32 - (n) % 32) % 32)
#define ROR64(x, n) ((x) >> (n) % 64 | (x) << (64 - (n) % 64) % 64)

enum { DATA = 2048, TRACE = 1 << 16 };
uintptr_t tour(uintptr_t p, uintptr_t trace, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t seventh);
uintptr_t twin(uintptr_t p, uintptr_t trace, uintptr_t seventh);

int main(void)
{
    static uint8_t start[DATA], end[DATA], traces[2][TRACE], data[DATA] __attribute__((aligned(32)));
    for (int turn = 0; turn < 200; turn++) {
        for (int k = 0; k < DATA; k++) start[k] = (uint8_t)(turn % 4 || rand() % 4 == 0 ? rand() : turn % 8 ? 255 : 0);
        memcpy(data, start, DATA);
        uintptr_t expected = twin((uintptr_t)data, (uintptr_t)traces[0], 77);
        memcpy(end, data, DATA);
        memcpy(data, start, DATA);
        uintptr_t found = tour((uintptr_t)data, (uintptr_t)traces[1], 0, 0, 0, 0, 77);
        for (int k = 0; k < TRACE; k++)
            if (traces[0][k] != traces[1][k]) return printf("trace %d\n", k), 0;
        if (found != expected || memcmp(data, end, DATA) != 0) return puts("result"), 0;
    }
    return puts("equal"), 0;
}
