/* A small test harness. Each test prints one line for each back end, which begins with "ok", "FAIL" or "skip". */
#ifndef HARNESS_H
#define HARNESS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "hashstream.h"
#include "qkern.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EACH(type, item, array) for (const type *(item) = (array); (item) < (array) + COUNT(array); (item)++)

/* TEST(name) { ... } defines a test and enters it in the list that main.c runs. */
#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void enter_##name(void) { enter_test(#name, name); }                           \
    static void name(void)
void enter_test(const char *name, void (*test)(void));

/* A failure ends the test, and is reported with what `about` last said. */
#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
void fail(const char *file, int line, const char *condition) __attribute__((noreturn));
void about(const char *function, size_t len);

/* Buffers of exactly len bytes, so that a sanitizer sees any access outside. They last until free_buffers. */
uint8_t *random_bytes(size_t len);
uint8_t *zero_bytes(size_t len);
uint8_t *copy_of(const void *bytes, size_t len);
void free_buffers(void);

void seed_random(uint64_t seed);
uint64_t random_number(void);
void randomize(uint8_t *p, size_t len);

static inline int equal(const void *a, const void *b, size_t len)
{
    return len == 0 || memcmp(a, b, len) == 0;
}

static inline int all_zero(const void *p, size_t len)
{
    return len == 0 || (*(const uint8_t *)p == 0 && equal(p, (const uint8_t *)p + 1, len - 1));
}

/* Forces the next back end that this CPU can run, and returns its name; after the last one, NULL.
 *     for (const char *name = NULL; (name = next_backend(name));) */
const char *next_backend(const char *previous);
extern int best_only; /* ends that walk after the library's own choice */

/* 0, 1, 2, ... through every short case of the glue, then ever longer steps. */
static inline size_t next_length(size_t len)
{
    return len < 330 ? len + 1 : len + len / 16 + 1;
}

#endif
