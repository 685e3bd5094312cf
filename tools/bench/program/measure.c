/* A pass visits every race once, so that each figure draws on the whole run and a busy spell spoils none of them.
 * In a visit the runners take several turns each, with the add chain between the rounds to follow the clock rate. */
#define _GNU_SOURCE
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hardware.h"

#define TURNS 3
#define FEWEST_PASSES 5
#define MOST_SAMPLES 20000000.0 /* in all; 80 MB */

struct tally {
    unsigned long repeats;
    float *samples;
};

static struct job job;

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);

    if (!memory) {
        (void)fputs("qkern-bench: out of memory; ask for fewer lengths or primitives\n", stderr);
        exit(1);
    }
    return memory;
}

static double ticks_per_call(const struct runner *runner, unsigned long repeats, const struct counter *counter)
{
    call_fn *const call = runner->call;

    if (runner->implementation)
        implementation_enter(runner->implementation, &job);
    for (unsigned long i = 0; i <= repeats / 4; i++) /* the last runner had the caches and the predictors */
        call(&job);
    const uint64_t start = counter->read();
    for (unsigned long i = 0; i < repeats; i++)
        call(&job);
    return counter_ticks_since(counter, start) / (double)repeats;
}

static void prepare(const struct race *race)
{
    if (race->primitive)
        primitive_prepare(race->primitive, &job, race->len, race->offset);
    else
        job_prepare(&job, race->len, race->offset, true);
    if (race->prepare)
        race->prepare(&job);
}

static void choose_repeats(const struct race *race, struct tally *tallies, const struct counter *counter, double cycles)
{
    const double ticks = cycles * counter->rate;

    prepare(race);
    for (size_t i = 0; i < race->runner_count; i++) {
        unsigned long repeats = 1;

        /* Twice in a row, lest an interrupt pass for a slow call. */
        for (int long_enough = 0; long_enough < 2;) {
            if (ticks_per_call(&race->runners[i], repeats, counter) * (double)repeats >= 0.75 * ticks) {
                long_enough++;
            } else {
                long_enough = 0;
                repeats += repeats / 2 + 1;
            }
        }
        tallies[i].repeats = repeats;
    }
}

static void visit(const struct race *race, const struct tally *tallies, size_t pass, const struct counter *counter,
                  double cycles)
{
    double rate = counter->exact ? 1 : 1e18;

    prepare(race);
    for (size_t turn = 0; turn < TURNS; turn++) {
        for (size_t place = 0; place < race->runner_count; place++) {
            const size_t i = (place + pass) % race->runner_count;

            tallies[i].samples[pass * TURNS + turn] =
                (float)ticks_per_call(&race->runners[i], tallies[i].repeats, counter);
        }
        if (!counter->exact) { /* the least, since a disturbed chain would make the runners look fast */
            const double seen = counter_ticks_per_cycle(counter, cycles);

            rate = seen > 0 && seen < rate ? seen : rate;
        }
    }
    for (size_t i = 0; i < race->runner_count; i++)
        for (size_t turn = 0; turn < TURNS; turn++)
            tallies[i].samples[pass * TURNS + turn] /= (float)rate;
}

static int ascending(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;

    return (x > y) - (x < y);
}

static struct figure summarise(float *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, ascending);
    return (struct figure){samples[count / 50], samples[count / 4], samples[count / 2], samples[count * 3 / 4]};
}

static void keep_fastest_routes(struct race *race)
{
    size_t kept = 0;

    for (size_t i = 0; i < race->runner_count; i++) {
        const struct runner runner = race->runners[i];

        if (!kept || !runner.implementation || runner.implementation != race->runners[kept - 1].implementation)
            race->runners[kept++] = runner;
        else if (runner.figure.low < race->runners[kept - 1].figure.low)
            race->runners[kept - 1] = runner;
    }
    race->runner_count = kept;
}

static double seconds_since(uint64_t start) { return (double)(hardware_nanoseconds() - start) * 1e-9; }

/* A terminal gets one line that is rewritten and then wiped; a log gets a line for each quarter. */
static void show_progress(const char *title, int percent)
{
    static int shown = -1;
    const int before = shown;

    if (!title || percent == shown)
        return;
    shown = percent;
    if (isatty(STDERR_FILENO))
        (void)fprintf(stderr, percent < 100 ? "\r  TIME     %s: %d%%" : "\r\033[K", title, percent);
    else if (percent == 0)
        (void)fprintf(stderr, "  TIME     %s\n", title);
    else if (percent < 100 && percent / 25 > before / 25)
        (void)fprintf(stderr, "  TIME     %s: %d%%\n", title, percent);
}

void measure(struct race *races, size_t race_count, const struct counter *counter, struct plan plan)
{
    const double cycles = plan.sample_cycles > 100 * counter->grain ? plan.sample_cycles : 100 * counter->grain;
    const uint64_t start = hardware_nanoseconds();
    size_t runner_count = 0, passes = 0;

    for (size_t r = 0; r < race_count; r++)
        runner_count += races[r].runner_count;
    if (runner_count == 0)
        return;
    const double affordable = MOST_SAMPLES / TURNS / (double)runner_count;
    const double expected = plan.seconds * 6e9 / TURNS / cycles / (double)runner_count; /* no core is that fast */
    const size_t most_passes = FEWEST_PASSES + (size_t)(expected < affordable ? expected : affordable);
    struct tally *const tallies = allocate(runner_count, sizeof *tallies);
    float *const samples = allocate(runner_count, most_passes * TURNS * sizeof *samples);

    show_progress(plan.title, 0);
    for (size_t i = 0; i < runner_count; i++)
        tallies[i].samples = samples + i * most_passes * TURNS;
    for (size_t r = 0, first = 0; r < race_count; first += races[r++].runner_count)
        choose_repeats(&races[r], tallies + first, counter, cycles);
    while (passes < FEWEST_PASSES || (passes < most_passes && seconds_since(start) < plan.seconds)) {
        for (size_t r = 0, first = 0; r < race_count; first += races[r++].runner_count)
            visit(&races[r], tallies + first, passes, counter, cycles);
        passes++;
        const double by_passes = (double)passes / FEWEST_PASSES, by_time = seconds_since(start) / (plan.seconds + 1e-9);
        const double done = by_passes < by_time ? by_passes : by_time;
        show_progress(plan.title, done < 1 ? 1 + (int)(98 * done) : 99);
    }
    show_progress(plan.title, 100);
    for (size_t r = 0, next = 0; r < race_count; r++) {
        for (size_t i = 0; i < races[r].runner_count; i++)
            races[r].runners[i].figure = summarise(tallies[next++].samples, passes * TURNS);
        keep_fastest_routes(&races[r]);
    }
    free(samples);
    free(tallies);
}
