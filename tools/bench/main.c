/* qkern-bench: tests every implementation, then times those that passed. Built statically for ARM, it is the board kit. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "glue/backend.h"
#include "probes.h"
#include "report.h"

#define SAMPLE_CYCLES 25000
#define SHORT_SAMPLE_CYCLES 5000 /* for --full, which has a million figures to get */

static void choose_implementations(struct report *report)
{
    struct implementation found[MOST_IMPLEMENTATIONS];
    const size_t count = implementations_find(found, report->options.avx512);
    char names[100] = "";
    size_t asked = 1;

    for (size_t i = 0; i < count; i++) {
        (void)snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? "," : "", found[i].name);
        if (options_want_implementation(&report->options, found[i].name))
            report->implementations[report->implementation_count++] = found[i];
    }
    for (const char *c = report->options.only; c && *c; c++)
        asked += *c == ',';
    if (report->implementation_count < asked)
        options_refuse("on this machine --only can choose among %s", names);
}

/* The checksum first, then agreement with the reference code on the very calls that will be timed. */
static bool is_right(const struct options *options, const struct implementation *it, const struct primitive *primitive)
{
    const uint64_t checksum = implementation_checksum(it, primitive);
    const size_t *lengths;
    const size_t count = options_lengths(options, primitive, &lengths);

    if (checksum != primitive->checksum) {
        (void)fprintf(stderr, "qkern-bench: %s by %s is WRONG and is not timed: checksum 0x%016" PRIx64 "\n",
                      primitive->name, it->name, checksum);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const uint64_t expected = implementation_digest(&reference, primitive, lengths[i], 0);

        if ((options->aligned && implementation_digest(it, primitive, lengths[i], 0) != expected) ||
            (options->unaligned && implementation_digest(it, primitive, lengths[i], UNALIGNED_OFFSET) != expected)) {
            (void)fprintf(stderr, "qkern-bench: %s by %s is WRONG and is not timed: it differs from ref at %zu bytes\n",
                          primitive->name, it->name, lengths[i]);
            return false;
        }
    }
    return true;
}

static size_t admit(struct report *report, const struct primitive *primitive, struct runner *runners)
{
    size_t count = 0;

    for (size_t i = 0; i < report->implementation_count; i++) {
        const struct implementation *const it = &report->implementations[i];
        call_fn *const call = implementation_call(it, primitive);

        if (call && is_right(&report->options, it, primitive))
            runners[count++] = (struct runner){.implementation = it, .call = call};
        else if (call)
            report->rejections[report->rejection_count++] = (struct rejection){primitive, it};
    }
    report->passed += count;
    return count;
}

static void add_races(struct report *report, const struct primitive *primitive, size_t offset,
                      const struct runner *runners, size_t runner_count)
{
    const size_t *lengths;
    const size_t count = options_lengths(&report->options, primitive, &lengths);

    for (size_t i = 0; i < count && runner_count; i++) {
        struct runner *const own = memcpy(allocate(runner_count, sizeof *own), runners, runner_count * sizeof *own);

        report->races[report->race_count++] = (struct race){primitive, lengths[i], offset, own, runner_count};
    }
}

/* Tests each primitive and enters it for its races. With --full these are many, and are run at once. */
static void take_primitives(struct report *report)
{
    const struct options *const options = &report->options;

    report->rejections = allocate(primitive_count * MOST_IMPLEMENTATIONS, sizeof *report->rejections);
    report->races = allocate(primitive_count * 2 * (options->length_count + MOST_STANDARD_LENGTHS), sizeof(struct race));
    for (const struct primitive *primitive = primitives; primitive < primitives + primitive_count; primitive++) {
        struct runner runners[MOST_IMPLEMENTATIONS];
        const size_t first = report->race_count;

        if (!options_want_primitive(options, primitive))
            continue;
        const size_t count = admit(report, primitive, runners);
        if (options->aligned)
            add_races(report, primitive, 0, runners, count);
        if (options->unaligned)
            add_races(report, primitive, UNALIGNED_OFFSET, runners, count);
        if (options->full && !options->test)
            measure(report->races + first, report->race_count - first, &report->counter,
                    (struct plan){options->seconds, SHORT_SAMPLE_CYCLES, options->quiet ? NULL : primitive->name});
    }
}

static void time_probes(struct report *report)
{
    if (qk_force_backend("neon") != 0)
        return;
    report->probes = (struct race){NULL, PROBE_BUFFER, 0, allocate(probe_count, sizeof(struct runner)), probe_count};
    for (size_t i = 0; i < probe_count; i++)
        report->probes.runners[i].call = probes[i].call;
    measure(&report->probes, 1, &report->counter, (struct plan){report->options.seconds / 10, SAMPLE_CYCLES, NULL});
}

static void print_names(const struct options *options)
{
    for (size_t i = 0; i < primitive_count; i++)
        if (options_want_primitive(options, &primitives[i]))
            puts(primitives[i].name);
}

static void run(struct report *report)
{
    const struct options *const options = &report->options;

    choose_implementations(report);
    if (!counter_find(&report->counter, options->counter)) {
        (void)fprintf(stderr, "qkern-bench: %s does not count on this machine\n",
                      options->counter ? options->counter : "even the clock");
        exit(2);
    }
    take_primitives(report);
    if (options->test) {
        report->race_count = 0;
    } else {
        if (!options->full)
            measure(report->races, report->race_count, &report->counter,
                    (struct plan){options->seconds, SAMPLE_CYCLES, options->quiet ? NULL : "on this machine"});
        time_probes(report);
    }
    if (options->json) {
        print_json(report);
        return;
    }
    if (!options->test)
        print_tables(report);
    printf("Tests: %zu passed, %zu failed\n", report->passed, report->rejection_count);
}

int main(int argc, char **argv)
{
    static struct report report;

    report.options = options_read(argc, argv);
    report.host = host_find();
    if (report.options.list && report.options.json)
        print_json_list(&report);
    else if (report.options.list)
        print_names(&report.options);
    else
        run(&report);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("qkern-bench: the output could not be written");
        return 2;
    }
    return report.rejection_count != 0;
}
