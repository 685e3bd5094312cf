/* A run in the format that docs/benchmark.md describes. */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "built_in.h"
#include "cases/probes.h"
#include "qkern.h"
#include "report.h"

static const char *comma(size_t index) { return index ? "," : ""; }
static const char *truth(bool value) { return value ? "true" : "false"; }

static void print_text_member(const char *name, const char *text)
{
    printf(" \"%s\": \"", name);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        printf(*c < ' ' || *c > '~' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    puts("\",");
}

static void print_circumstances(const struct report *report)
{
    const time_t now = time(NULL);
    char date[32];

    (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    print_text_member("qkern", QK_VERSION);
    print_text_member("commit", built_commit);
    print_text_member("date", date);
    print_text_member("arch", built_arch);
    print_text_member("cpu", report->host.cpu);
    print_text_member("compiler", built_compiler);
    print_text_member("counter", report->counter.name);
    print_text_member("avx512", !report->host.avx512 ? "absent" : report->options.avx512 ? "allowed" : "withheld");
    printf(" \"estimate\": %s,\n \"emulated\": %s,\n", truth(report_is_estimate(report)), truth(report->host.emulated));
    printf(" \"busy\": %s,\n", truth(report->options.busy));
}

static void print_implementations(const struct report *report)
{
    printf(" \"implementations\": [");
    for (size_t i = 0; i < report->implementation_count; i++) {
        const struct implementation *const it = &report->implementations[i];

        printf("%s\n  {\"name\": \"%s\", \"version\": \"%s\", \"peer\": %s}", comma(i), it->name, it->version,
               truth(it->peer != NULL));
    }
    printf("],\n \"rejected\": [");
    for (size_t i = 0; i < report->rejection_count; i++)
        printf("%s\n  {\"primitive\": \"%s\", \"implementation\": \"%s\"}", comma(i),
               report->rejections[i].primitive->name, report->rejections[i].implementation->name);
    puts("],");
}

/* One runner's figures over races that differ only in length. */
static void print_series(const struct race *races, size_t count, size_t runner)
{
    static const char *const columns[] = {"low", "q1", "median", "q3"};

    printf("\n  {\"primitive\": \"%s\", \"implementation\": \"%s\", \"aligned\": %s,\n   \"lengths\": [",
           races->primitive->name, races->runners[runner].implementation->name, truth(races->offset == 0));
    for (size_t i = 0; i < count; i++)
        printf("%s%zu", comma(i), races[i].len);
    for (size_t column = 0; column < COUNT(columns); column++) {
        printf("],\n   \"%s\": [", columns[column]);
        for (size_t i = 0; i < count; i++) {
            const struct figure f = races[i].runners[runner].figure;
            const float values[] = {f.low, f.q1, f.median, f.q3};

            printf("%s%.*f", comma(i), values[column] < 1000, values[column]);
        }
    }
    printf("]}");
}

static void print_all_series(const struct report *report)
{
    const struct race *const end = report->races + report->race_count;
    size_t printed = 0;

    printf(" \"series\": [");
    for (const struct race *first = report->races, *next = first; first < end; first = next) {
        while (next < end && next->primitive == first->primitive && next->offset == first->offset)
            next++;
        for (size_t runner = 0; runner < first->runner_count; runner++) {
            printf("%s", comma(printed++));
            print_series(first, (size_t)(next - first), runner);
        }
    }
    puts("],");
}

static void print_kernels(const struct report *report)
{
    printf(" \"kernels\": [");
    for (size_t i = 0; i < report->bare_count; i++) {
        const struct bare *const row = &report->bare[i];

        printf("%s\n  {\"name\": \"%s\", \"size_name\": \"%s\", \"size\": %zu, \"standing\": \"%s\", "
               "\"low\": %.1f, \"median\": %.1f}", comma(i), row->kernel->name,
               row->kernel->allows ? row->kernel->size_name : "", row->size, standings[row->standing],
               row->runner.figure.low, row->runner.figure.median);
    }
    puts("],");
}

static void print_model(const struct report *report)
{
    printf(" \"probes\": [");
    for (size_t i = 0; i < report->probes.runner_count; i++)
        printf("%s\n  {\"name\": \"%s\", \"steps\": %d, \"low\": %.1f, \"median\": %.1f}", comma(i), probes[i].name,
               PROBE_STEPS, report->probes.runners[i].figure.low, report->probes.runners[i].figure.median);
    printf("],\n \"modelled\": [");
    for (size_t i = 0; modelled_figures[i].name; i++) {
        const struct modelled *const row = &modelled_figures[i];

        printf("%s\n  {\"primitive\": \"%s\", \"implementation\": \"%s\", \"length\": %zu, \"cycles\": %lu, "
               "\"core\": \"%s\"}", comma(i), row->name, row->implementation, row->len, row->cycles, row->core);
    }
    puts("]");
}

void print_json(const struct report *report)
{
    puts("{\"format\": \"qkern-bench\",\n \"version\": 1,");
    print_circumstances(report);
    print_implementations(report);
    print_all_series(report);
    print_kernels(report);
    print_model(report);
    puts("}");
}

static const char *name_of_call(call_fn *call)
{
    for (size_t i = 0; i < primitive_count; i++)
        if (primitives[i].call == call)
            return primitives[i].name;
    return "";
}

void print_json_list(const struct report *report)
{
    size_t printed = 0;

    putchar('[');
    for (const struct primitive *it = primitives; it < primitives + primitive_count; it++) {
        const size_t *lengths;
        const size_t count = options_lengths(&report->options, it, &lengths);

        if (!options_want_primitive(&report->options, it))
            continue;
        printf("%s\n {\"name\": \"%s\", \"opens\": \"%s\", ", comma(printed++), it->name, name_of_call(it->seal));
        printf("\"operation\": %s, \"digests\": {", truth(it->trials != 0));
        for (size_t i = 0; i < count; i++)
            printf("%s\"%zu\": \"%016" PRIx64 "\"", comma(i), lengths[i],
                   implementation_digest(&reference, it->call, it, lengths[i], 0));
        printf("}}");
    }
    puts("]");
}
