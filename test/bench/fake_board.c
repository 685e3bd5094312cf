/* Stands in for tools/bench/hardware.c: a board whose time is a variable. Each argument gives it a trait.
 * Finds a counter, times two calls of known cost, and prints what the benchmark would believe. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program/hardware.h"
#include "program/measure.h"

static char **traits;
static uint64_t cycles = UINT32_MAX - UINT64_C(22000000); /* PMCCNTR wraps during the timing */
static uint32_t pmcr = 1U << 3 | 1U << 5, pmcnten;

static bool is(const char *trait)
{
    for (char **word = traits; *word; word++)
        if (strcmp(*word, trait) == 0)
            return true;
    return false;
}

static void work(uint64_t cost)
{
    const uint64_t period = 1000003;

    if (is("interrupted") && (cycles + cost) / period != cycles / period)
        cycles += 30000;
    cycles += cost;
}

int hardware_perf_open(bool exclude_kernel)
{
    return is("perf") || (is("perf-unfiltered") && !exclude_kernel) ? dup(STDERR_FILENO) : -1;
}

uint64_t hardware_perf_read(int descriptor)
{
    (void)descriptor;
    work(900);
    return is("perf-stuck") ? 0 : cycles;
}

static void touch_pmu(void)
{
    if (!is("pmu"))
        (void)raise(SIGILL);
}

bool hardware_has_pmu(void) { return !is("tsc"); }
uint32_t hardware_read_pmcr(void) { return touch_pmu(), pmcr; }
void hardware_write_pmcr(uint32_t value) { touch_pmu(), pmcr = value; }
void hardware_write_pmcntenset(uint32_t value) { touch_pmu(), pmcnten |= value; }

uint32_t hardware_read_pmccntr(void)
{
    touch_pmu();
    work(50);
    if (!(pmcr & 1) || pmcr & 1U << 5 || !(pmcnten >> 31) || is("pmu-stuck"))
        return 7;
    return (uint32_t)(pmcr & 1U << 3 ? cycles / 64 : is("pmu-is-a-clock") ? cycles / 3 : cycles);
}

bool hardware_has_tsc(void) { return is("tsc"); }
uint64_t hardware_read_tsc(void) { return work(70), cycles * 3 / 4; }

/* A core at 720 MHz, a clock source at 24 MHz, and a system call to read it. */
uint64_t hardware_nanoseconds(void) { return work(800), cycles / 30 * 1000 / 24; }
void hardware_stay_on_this_core(void) {}
void hardware_add_chain(unsigned long turns) { work((uint64_t)turns * ADDS_PER_TURN); }

void job_prepare(struct job *job, size_t len, size_t offset, bool in_place)
{
    (void)offset, (void)in_place;
    job->len = len;
}

void primitive_prepare(const struct primitive *primitive, struct job *job, size_t len, size_t offset)
{
    (void)primitive;
    job_prepare(job, len, offset, true);
}

void implementation_enter(const struct implementation *implementation, struct job *job)
{
    (void)implementation, (void)job;
    work(5000); /* which must not be timed */
}

static void cheap(struct job *job) { work(job->len); }
static void dear(struct job *job) { work(100 * job->len); }

int main(int argc, char **argv)
{
    static const struct implementation one = {"one", "", NULL}, two = {"two", "", NULL};
    struct runner runners[] = {{.implementation = &one, .call = dear},
                               {.implementation = &two, .call = dear},
                               {.implementation = &two, .call = cheap}};
    struct race race = {NULL, 500, 0, runners, COUNT(runners), NULL};
    struct counter counter;

    traits = argv + (argc > 0);
    if (!counter_find(&counter, getenv("COUNTER")))
        return puts("none") == EOF;
    const uint64_t before = cycles;
    measure(&race, 1, &counter, (struct plan){0.05, 25000, NULL});
    printf("%s %d %d", counter.name, counter.exact, before >> 32 != cycles >> 32);
    for (size_t i = 0; i < race.runner_count; i++)
        printf(" %f %f %f", runners[i].figure.low, runners[i].figure.median, runners[i].figure.q3);
    return 0;
}
