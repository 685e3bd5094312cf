/* No secret decides a branch or an address: seen by the probes of kernel_probes.py, or by valgrind. */
#include <stdio.h>

#include "checks.h"

#if defined(__x86_64__) && __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_COUNT_ERRORS 0
#define VALGRIND_MAKE_MEM_UNDEFINED(start, bytes) ((void)(start), (void)(bytes))
#define VALGRIND_MAKE_MEM_DEFINED(start, bytes) ((void)(start), (void)(bytes))
#endif

/* `probe`, in amd64.s and arm.s, knows this layout. */
struct {
    uintptr_t hash, probes;
    const uint8_t *below_stack; /* the mark of a probe whose access lay below the stack pointer */
    uintptr_t ymm_in_use;
} trace;
static double all_probes;

/* A byte for each probe, which it sets. Only a file with probes has them. */
extern uint8_t probe_marks[] __attribute__((weak)), probe_marks_end[] __attribute__((weak));

static void leaves_one_trace(struct call *call)
{
    const struct kernel *kernel = call->kernel;
    struct placed placed;
    uintptr_t hash = 0, probes = 0;
    expect(call, EDGY_SECRETS);
    for (enum secrets secrets = EDGY_SECRETS; secrets <= (has_secrets(kernel) ? ONE_SECRETS : 0); secrets++) {
        if (secrets != EDGY_SECRETS)
            fill(call, secrets, KERNEL);
        place_somehow(&placed, call);
        trace.hash = trace.probes = trace.ymm_in_use = 0;
        trace.below_stack = NULL;
        uint64_t result = kernel->call(placed.arguments);
        all_probes += (double)trace.probes;
        if (trace.probes == 0)
            fail("has no probes");
        if (trace.below_stack)
            fail("keeps data below the stack pointer, at probe %td", trace.below_stack - probe_marks);
        if (trace.ymm_in_use)
            fail("returns without vzeroupper");
        if (secrets == EDGY_SECRETS) {
            compare(&placed, call, result);
            hash = trace.hash;
            probes = trace.probes;
        } else if (trace.hash != hash || trace.probes != probes) {
            fail("runs other instructions or uses other addresses for other secrets");
        }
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
    for_each_call(kernel, effort, leaves_one_trace);
}

void print_coverage(void)
{
    for (size_t i = 0; i < (uintptr_t)probe_marks_end - (uintptr_t)probe_marks; i++)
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
