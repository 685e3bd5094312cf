/* A kernel computes what its twin computes, wherever its buffers lie, and touches nothing else. */
#include <inttypes.h>
#include <string.h>

#include "checks.h"

static uint8_t expected[MAX_PARAMETERS][MAX_BYTES];
static uint64_t expected_result;
static unsigned compared; /* a mask: the outputs whose layout is not private to a back end */

static void choose_outputs(const struct kernel *kernel)
{
    static const struct kernel *chosen_for;
    if (kernel == chosen_for)
        return;
    chosen_for = kernel;
    compared = 0;
    EACH_PARAMETER(i, kernel)
        compared |= (unsigned)(kernel->parameters[i].access >= WRITES && !is_opaque(kernel, i)) << i;
}

void expect(struct call *call, enum secrets secrets)
{
    const struct kernel *kernel = call->kernel;
    struct placed placed;
    int opaque_input = 0;
    choose_outputs(kernel);
    fill(call, secrets, TWIN);
    place(&placed, call, PAGE_END, APART, APART);
    circumstance = "in the twin";
    expected_result = kernel->call_twin(placed.arguments);
    EACH_PARAMETER(i, kernel) {
        if (compared >> i & 1)
            memcpy(expected[i], placed.at[i], call->bytes[i]);
        opaque_input |= kernel->parameters[i].made_by != NULL;
    }
    circumstance = "while preparing";
    if (opaque_input)
        fill(call, secrets, KERNEL);
}

void compare(const struct placed *placed, const struct call *call, uint64_t result)
{
    const struct kernel *kernel = call->kernel;
    if (kernel->result_size && (result ^ expected_result) << (64 - 8 * kernel->result_size))
        fail("returns %" PRId64 " and its twin %" PRId64, (int64_t)result, (int64_t)expected_result);
    check_margins(placed, call);
    EACH_PARAMETER(i, kernel) {
        if (!(compared >> i & 1))
            continue;
        const uint8_t *wanted = expected[i];
        size_t bytes = call->bytes[i], at = 0;
        if (i == placed->output && expected_result && memcmp(wanted, call->data[i], bytes) == 0) {
            wanted = call->data[placed->input]; /* a refusal wrote nothing, so in place the input stays */
            bytes = bytes < call->bytes[placed->input] ? bytes : call->bytes[placed->input];
        }
        if (memcmp(placed->at[i], wanted, bytes) == 0)
            continue;
        while (placed->at[i][at] == wanted[at])
            at++;
        fail("%s differs from the twin's at byte %zu", kernel->parameters[i].name, at);
    }
}

static void run_placed(const struct call *call, enum layout layout, int output, int input)
{
    struct placed placed;
    place(&placed, call, layout, output, input);
    compare(&placed, call, call->kernel->call(placed.arguments));
}

static void in_each_layout(struct call *call)
{
    const struct kernel *kernel = call->kernel;
    uint64_t random = call->seed;
    expect(call, EDGY_SECRETS);
    run_placed(call, PAGE_END, APART, APART);
    run_placed(call, PAGE_START, APART, APART);
    run_placed(call, MISALIGNED, APART, APART);
    int empty = 0;
    EACH_PARAMETER(i, kernel) {
        empty |= kernel->parameters[i].access != INTEGER && call->bytes[i] == 0;
        EACH_PARAMETER(j, kernel)
            if (kernel->parameters[i].may_equal >> j & 1)
                run_placed(call, (enum layout)(next_random(&random) % 4), i, j);
    }
    if (empty)
        run_placed(call, NULL_IF_EMPTY, APART, APART);
}

void check_results(const struct kernel *kernel)
{
    struct effort effort = {.step = 1, .allowance = 0.7, .least = 40, .further = 0.2, .meter = cpu_seconds};
    for_each_call(kernel, effort, in_each_layout);
}

static void just_call(struct call *call)
{
    struct placed placed;
    fill(call, RANDOM_SECRETS, KERNEL);
    place_somehow(&placed, call);
    call->kernel->call(placed.arguments);
}

void check_nothing(const struct kernel *kernel)
{
    struct effort effort = {.step = 7, .allowance = 0.1, .least = 8, .meter = cpu_seconds};
    for_each_call(kernel, effort, just_call);
}
