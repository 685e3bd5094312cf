/* Checks each kernel in the table, and prints a line for each check that begins with "ok", "FAIL" or "skip".
 *
 *     kernels [--quick] [--emulated] [--any-cpu] [CHECK...] [FUNCTION-OR-FILE...]
 *
 * --any-cpu calls a kernel whatever features the CPU reports: valgrind runs some that it hides.
 */
#define _GNU_SOURCE
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

#include "checks.h"

enum { PATIENCE = 120 }; /* CPU seconds for one check of one kernel */

static const struct check {
    const char *name;
    void (*run)(const struct kernel *);
    int by_default;
} checks[] = {
    {"results", check_results, 1},
    {"convention", check_convention, 1},
    {"residue", check_residue, 1},
    {"long", check_long, 1},
    {"longer", check_longer, 1},
    {"huge", check_huge, 0},           /* takes minutes */
    {"traces", check_traces, 0},       /* for kernels with probes */
    {"undefined", check_undefined, 0}, /* under valgrind */
    {"calls", check_nothing, 0},       /* under a debugger */
};

const struct call *current_call;
const char *circumstance;
static sigjmp_buf escape;
static char complaint[600];
static int any_cpu;

static void describe_call(char *text, size_t room)
{
    const struct kernel *kernel = current_call->kernel;
    EACH_PARAMETER(i, kernel) {
        size_t used = strlen(text);
        if (kernel->parameters[i].access == INTEGER)
            snprintf(text + used, room - used, "%s = %" PRIu64 ", ", kernel->parameters[i].name,
                     current_call->integers[i]);
    }
    size_t used = strlen(text);
    snprintf(text + used, room - used, "%s, seed %" PRIu64, circumstance, current_call->seed);
}

void fail(const char *format, ...)
{
    char cause[250], call[300] = "";
    va_list details;
    va_start(details, format);
    vsnprintf(cause, sizeof cause, format, details);
    va_end(details);
    if (current_call)
        describe_call(call, sizeof call);
    snprintf(complaint, sizeof complaint, current_call ? "%s (%s)" : "%s%s", cause, call);
    siglongjmp(escape, 1);
}

static void on_signal(int number)
{
    if (number == SIGVTALRM)
        fail("does not return; does an integer lack a bound in `requires`?");
    explain_crash();
    fail("crashes: %s", strsignal(number));
}

static void catch_signals(void)
{
    static char stack[1 << 17]; /* the kernel's own may be what is broken */
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGVTALRM};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
}

static int passes(const struct check *check, const struct kernel *kernel)
{
    current_call = NULL;
    if (sigsetjmp(escape, 1)) {
        printf("FAIL %s %s: %s\n", kernel->name, check->name, complaint);
        return 0;
    }
    const char *missing = any_cpu ? NULL : missing_feature(kernel->features);
    if (missing) {
        printf("skip this CPU lacks %s for %s %s\n", missing, kernel->name, check->name);
        return 1;
    }
    int seconds = check->run == check_huge ? 100 * PATIENCE : PATIENCE;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
    check->run(kernel);
    printf("ok %s %s\n", kernel->name, check->name);
    return 1;
}

static int is_among(const char *name, char **words)
{
    while (*words && strcmp(*words, name) != 0)
        words++;
    return *words != NULL;
}

static int names_a_kernel(const char *word)
{
    for (size_t i = 0; kernels[i]; i++)
        if (strcmp(word, kernels[i]->name) == 0 || strcmp(word, kernels[i]->file) == 0)
            return 1;
    return 0;
}

int main(int argc, char **argv)
{
    int named_checks = 0, named_kernels = 0, failed = 0;
    quick = is_among("--quick", argv);
    emulated = is_among("--emulated", argv);
    any_cpu = is_among("--any-cpu", argv);
    for (size_t i = 0; i < COUNT(checks); i++)
        named_checks += is_among(checks[i].name, argv + 1);
    for (int i = 1; i < argc; i++)
        named_kernels += names_a_kernel(argv[i]);
    if (1 + quick + emulated + any_cpu + named_checks + named_kernels != argc) {
        fputs("usage: kernels [--quick] [results] [convention] [residue] [long] [longer] [huge] "
              "[FUNCTION-OR-FILE...]\n", stderr);
        return 2;
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    catch_signals();
    for (size_t i = 0; kernels[i]; i++)
        for (const struct check *check = checks; check < checks + COUNT(checks); check++)
            if ((!named_kernels || is_among(kernels[i]->name, argv + 1) || is_among(kernels[i]->file, argv + 1)) &&
                (named_checks ? is_among(check->name, argv + 1) : check->by_default))
                failed |= !passes(check, kernels[i]);
    print_coverage();
    return failed;
}
