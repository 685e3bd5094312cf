/* qkern-bench: tests every implementation, then times those that passed. Built for ARM, it is the board kit. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cases/probes.h"
#include "neighbour.h"
#include "report.h"

#define SAMPLE_CYCLES 25000
#define SHORT_SAMPLE_CYCLES 5000 /* for --full, which has a million figures to get */

static void choose_implementations(struct report *report)
{
    struct implementation found[MOST_IMPLEMENTATIONS];
    const size_t count = implementations_find(found, report->options.avx512);
    char names[16 * MOST_IMPLEMENTATIONS] = "";
    size_t asked = 1;

    for (size_t i = 0; i < count; i++) {
        (void)snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? "," : "", found[i].name);
        const bool usual = i == 0 || found[i].peer || strcmp(found[i].name, reference.name) == 0;

        if (report->options.only ? options_name_implementation(&report->options, found[i].name) : usual)
            report->implementations[report->implementation_count++] = found[i];
    }
    for (const char *c = report->options.only; c && *c; c++)
        asked += *c == ',';
    if (report->implementation_count < asked)
        options_refuse("on this machine --only can choose among %s", names);
}

/* The checksum first, then agreement with the reference code on the very calls that will be timed. */
static bool is_right(const struct options *options, const struct implementation *it, call_fn *route,
                     const struct primitive *primitive)
{
    const uint64_t checksum = implementation_checksum(it, route, primitive);
    const size_t *lengths;
    const size_t count = options_lengths(options, primitive, &lengths);

    if (checksum != primitive->checksum) {
        (void)fprintf(stderr, "qkern-bench: %s by %s is WRONG and is not timed: checksum 0x%016" PRIx64 "\n",
                      primitive->name, it->name, checksum);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const uint64_t expected = implementation_digest(&reference, primitive->call, primitive, lengths[i], 0);

        if (implementation_digest(it, route, primitive, lengths[i], 0) != expected ||
            implementation_digest(it, route, primitive, lengths[i], UNALIGNED_OFFSET) != expected) {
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
        const size_t first = count;
        bool right = true;

        for (call_fn *route; right && (route = implementation_route(it, primitive, count - first)) != NULL;) {
            right = is_right(&report->options, it, route, primitive);
            runners[count++] = (struct runner){.implementation = it, .call = route};
        }
        if (!right) {
            report->rejections[report->rejection_count++] = (struct rejection){primitive, it};
            count = first;
        }
        report->passed += count > first;
    }
    return count;
}

static void add_races(struct report *report, const struct primitive *primitive, size_t offset,
                      const struct runner *runners, size_t runner_count)
{
    const size_t *lengths;
    const size_t count = options_lengths(&report->options, primitive, &lengths);

    for (size_t i = 0; i < count && runner_count; i++) {
        struct runner *const own = memcpy(allocate(runner_count, sizeof *own), runners, runner_count * sizeof *own);

        report->races[report->race_count++] = (struct race){primitive, lengths[i], offset, own, runner_count, NULL};
    }
}

/* Tests each primitive and enters it for its races. With --full these are many, and are run at once. */
static void take_primitives(struct report *report)
{
    const struct options *const options = &report->options;

    report->rejections = allocate(primitive_count * MOST_IMPLEMENTATIONS, sizeof *report->rejections);
    report->races = allocate(primitive_count * 2 * (options->length_count + MOST_STANDARD_LENGTHS) + 1, /* the probes */
                             sizeof *report->races);
    for (const struct primitive *primitive = primitives; primitive < primitives + primitive_count; primitive++) {
        struct runner runners[MOST_IMPLEMENTATIONS * MOST_ROUTES];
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

/* The probes run among the races that are still to be timed, so that they see the same weather. */
static void time_the_rest(struct report *report)
{
    const struct options *const options = &report->options;
    const size_t first = options->full ? report->race_count : 0, count = probes_available();
    struct race *const last = &report->races[report->race_count];

    *last = (struct race){NULL, PROBE_BUFFER, 0, allocate(count, sizeof *last->runners), count, NULL};
    for (size_t i = 0; i < count; i++)
        last->runners[i].call = probes[i].call;
    measure(report->races + first, report->race_count + 1 - first, &report->counter,
            (struct plan){options->full ? 0.1 : options->seconds, SAMPLE_CYCLES,
                          options->quiet || options->full ? NULL : "this machine"});
    report->probes = *last;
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
    if (options->busy && !options->test)
        neighbour_start(options->neighbour);
    (options->kernels ? take_kernels : take_primitives)(report);
    if (options->test)
        report->race_count = 0;
    else
        time_the_rest(report);
    if (options->kernels)
        report->race_count = 0; /* their figures are in the bare rows */
    if (options->json) {
        print_json(report);
        return;
    }
    if (!options->test || options->kernels)
        print_tables(report);
    printf("Tests: %zu passed, %zu failed\n", report->passed, report->rejection_count + report->wrong_kernels);
}

int main(int argc, char **argv)
{
    static struct report report;

    report.options = options_read(argc, argv);
    report.host = host_find();
    if (report.options.list && report.options.kernels)
        list_kernels(&report.options);
    else if (report.options.list && report.options.json)
        print_json_list(&report);
    else if (report.options.list)
        print_names(&report.options);
    else
        run(&report);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("qkern-bench: the output could not be written");
        return 2;
    }
    return report.rejection_count + report.wrong_kernels != 0;
}
