/* What the parts of the kernel checker share. */
#ifndef CHECKS_H
#define CHECKS_H

#include "kernel.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EACH_PARAMETER(i, kernel) for (int(i) = 0; (i) < (kernel)->count; (i)++)

enum { MAX_BYTES = 1 << 18 }; /* of one buffer */

/* The arguments of one call, before its buffers have a place. All of it follows from the seed and the lengths. */
struct call {
    const struct kernel *kernel;
    uint64_t seed;
    uint64_t integers[MAX_PARAMETERS], bytes[MAX_PARAMETERS];
    uint8_t *data[MAX_PARAMETERS];
};

/* main.c. A failure ends the check, and is reported with the call and the circumstance last set. */
extern const struct call *current_call;
extern const char *circumstance;
void fail(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* cpu.c: the first of these features that the CPU lacks, or NULL. */
const char *missing_feature(const char *features);

/* lengths.c */
struct effort {
    unsigned step;         /* 1 for every length, unless emulated; otherwise the longer ones are thinned out, */
    double allowance;      /* and only doubled once a sweep has spent this */
    unsigned least;        /* further random calls: this many, */
    double further;        /* and more until they have spent this */
    double (*meter)(void); /* of what is spent */
};
double cpu_seconds(void);
extern int quick;    /* a few calls of each size, whatever the effort */
extern int emulated; /* fewer calls for an effort in seconds, but still one in each 64 bytes of length */
void for_each_call(const struct kernel *kernel, struct effort effort, void (*test)(struct call *));
void draw_integers(struct call *call, unsigned fixed);
unsigned integers_of(const struct kernel *kernel);              /* as a mask */
int meets_requirements(const struct call *call, unsigned mask); /* those that speak of nothing outside the mask */
uint64_t unit_of(const struct kernel *kernel, int length);      /* the bytes by which a buffer grows with each 1 */

/* data.c. What is public in a call is the same for each choice of secrets. */
enum secrets { EDGY_SECRETS, RANDOM_SECRETS, ZERO_SECRETS, ONE_SECRETS };
enum side { KERNEL, TWIN };
uint64_t next_random(uint64_t *state);
void fill(struct call *call, enum secrets secrets, enum side side);
void release(struct call *call);
int has_secrets(const struct kernel *kernel);
int is_opaque(const struct kernel *kernel, int parameter);

/* layout.c. Copies the buffers between inaccessible pages, the inputs into read-only memory. */
enum layout { PAGE_END, PAGE_START, MISALIGNED, NULL_IF_EMPTY };
struct placed {
    uint64_t arguments[MAX_PARAMETERS];
    uint8_t *at[MAX_PARAMETERS]; /* a writable view of each buffer */
    size_t room[MAX_PARAMETERS];
    int output, input; /* the pair that shares a buffer, or APART */
};
enum { APART = -1 };
void place(struct placed *placed, const struct call *call, enum layout layout, int output, int input);
void place_somehow(struct placed *placed, const struct call *call);
void check_margins(const struct placed *placed, const struct call *call);

/* results.c. `expect` runs the twin, and leaves the call filled for the kernel. */
void expect(struct call *call, enum secrets secrets);
void compare(const struct placed *placed, const struct call *call, uint64_t result);

void check_results(const struct kernel *kernel);
void check_long(const struct kernel *kernel);
void check_longer(const struct kernel *kernel);
void check_huge(const struct kernel *kernel);
void check_convention(const struct kernel *kernel);
void check_residue(const struct kernel *kernel);
void check_traces(const struct kernel *kernel);
void check_undefined(const struct kernel *kernel);
void check_nothing(const struct kernel *kernel);
void print_coverage(void);
void explain_crash(void); /* fails, if a probe has caused it */

#endif
