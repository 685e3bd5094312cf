/* No secret decides a branch or an address: seen by the probes of kernel_probes.py, or by valgrind. */
#include <stdio.h>
#include <string.h>

#include "checks.h"

#if defined(__x86_64__) && __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_COUNT_ERRORS 0
#define VALGRIND_MAKE_MEM_UNDEFINED(start, bytes) ((void)(start), (void)(bytes))
#define VALGRIND_MAKE_MEM_DEFINED(start, bytes) ((void)(start), (void)(bytes))
#endif

/* The probes know this layout. A pointer is the mark of one that has found a fault. */
struct {
    uintptr_t hash, probes;
    const uint8_t *below_stack;
    uintptr_t upper_halves_in_use;
    const uint8_t *masked_access; /* set while its probe reads both ends of the whole vector */
    const uint8_t *no_frame_record, *misaligned_stack;
} trace;
static double all_probes;
static unsigned calls_made;

/* A byte for each probe, which it sets. Only a file with probes has them. */
extern uint8_t probe_marks[] __attribute__((weak)), probe_marks_end[] __attribute__((weak));

static size_t probe_count(void)
{
    return (uintptr_t)probe_marks_end - (uintptr_t)probe_marks;
}

static size_t probes_reached(void)
{
    size_t reached = 0;
    for (size_t i = 0; i < probe_count(); i++)
        reached += probe_marks[i];
    return reached;
}

static void fail_at(const uint8_t *mark, const char *complaint)
{
    if (mark)
        fail("%s, at probe %td", complaint, mark - probe_marks);
}

void explain_crash(void)
{
    const uint8_t *mark = trace.masked_access;
    trace.masked_access = NULL;
    fail_at(mark, "has a masked access that reaches into an unmapped page, which takes hundreds of cycles");
}

static uint64_t call_with_probes(const struct call *call, struct placed *placed)
{
    place_somehow(placed, call);
    memset(&trace, 0, sizeof trace);
    uint64_t result = call->kernel->call(placed->arguments);
    if (trace.probes == 0)
        fail("has no probes");
    fail_at(trace.below_stack, "keeps data below the stack pointer");
    fail_at(trace.misaligned_stack, "has a stack pointer that is no multiple of 16");
    fail_at(trace.no_frame_record, "has no chain of frame records from x29 and x30 to its caller");
    if (trace.upper_halves_in_use)
        fail("returns without vzeroupper");
    return result;
}

/* Under Bochs most calls run just once, to see whether they reach new code. They count as much as they would natively. */
static int is_passed_over(struct call *call, size_t reached)
{
    struct placed placed;
    if (!emulated || calls_made++ % 16 == 0)
        return 0;
    fill(call, ZERO_SECRETS, KERNEL);
    call_with_probes(call, &placed);
    if (probes_reached() > reached)
        return 0;
    all_probes += (double)trace.probes * (has_secrets(call->kernel) ? ONE_SECRETS + 1 : 1);
    return 1;
}

static void leaves_one_trace(struct call *call)
{
    struct placed placed;
    uintptr_t hash = 0, probes = 0;
    size_t reached = probes_reached();
    if (is_passed_over(call, reached))
        return;
    for (enum secrets secrets = EDGY_SECRETS; secrets <= (has_secrets(call->kernel) ? ONE_SECRETS : 0); secrets++) {
        fill(call, secrets, KERNEL);
        call_with_probes(call, &placed);
        all_probes += (double)trace.probes;
        if (secrets == EDGY_SECRETS) {
            hash = trace.hash;
            probes = trace.probes;
        } else if (trace.hash != hash || trace.probes != probes) {
            fail("runs other instructions or uses other addresses for other secrets");
        }
    }
    if (probes_reached() > reached) { /* so each instruction runs in a call whose result is compared */
        expect(call, EDGY_SECRETS);
        compare(&placed, call, call_with_probes(call, &placed));
    }
}

static double probes_passed(void)
{
    return all_probes;
}

/* Counting probes instead of time gives the same calls, and so the same coverage, on every machine. */
void check_traces(const struct kernel *kernel)
{
    unsigned least = has_secrets(kernel) ? 4 : 30; /* public data may choose among paths */
    struct effort effort = {.step = 7, .allowance = 5e6, .least = least, .further = 5e5, .meter = probes_passed};
    calls_made = 0;
    for_each_call(kernel, effort, leaves_one_trace);
}

void print_coverage(void)
{
    for (size_t i = 0; i < probe_count(); i++)
        if (!probe_marks[i])
            printf("unreached %zu\n", i);
}

static void uses_no_undefined_value(struct call *call)
{
    const struct kernel *kernel = call->kernel;
    struct placed placed;
    fill(call, RANDOM_SECRETS, KERNEL);
    place_somehow(&placed, call);
    EACH_PARAMETER(i, kernel) {
        if (kernel->parameters[i].secret && kernel->parameters[i].access == INTEGER)
            VALGRIND_MAKE_MEM_UNDEFINED(&placed.arguments[i], sizeof placed.arguments[i]);
        else if (kernel->parameters[i].secret)
            VALGRIND_MAKE_MEM_UNDEFINED(placed.arguments[i], call->bytes[i]);
    }
    unsigned errors = VALGRIND_COUNT_ERRORS;
    kernel->call(placed.arguments);
    EACH_PARAMETER(i, kernel)
        if (kernel->parameters[i].access != INTEGER)
            VALGRIND_MAKE_MEM_DEFINED(placed.arguments[i], call->bytes[i]);
    if (VALGRIND_COUNT_ERRORS != errors)
        fail("valgrind sees a branch or an address that depends on a secret");
}

void check_undefined(const struct kernel *kernel)
{
    if (!RUNNING_ON_VALGRIND)
        fail("this check needs valgrind, and its header when it is compiled");
    struct effort effort = {.step = 29, .allowance = 0.2, .least = 2, .meter = cpu_seconds};
    for_each_call(kernel, effort, uses_no_undefined_value);
}
