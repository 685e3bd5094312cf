/* A run as text, for a board with nothing on it but this program. */
#include <string.h>

#include "built_in.h"
#include "cases/probes.h"
#include "qkern.h"
#include "report.h"

static void print_heading(const struct report *report, const struct model *model)
{
    printf("qkern %s, commit %s, %s\n", QK_VERSION, built_commit, built_compiler);
    printf("CPU: %s\n", report->host.cpu);
    printf("Counter: %s. %s\n", report->counter.name,
           report->host.emulated   ? "Under an emulator all figures are estimates, and say nothing of a real core."
           : report->counter.exact ? "It counts the core's cycles."
                                   : "All figures are estimates: its ticks are scaled by a chain of additions.");
    if (report->host.avx512 && !report->options.avx512)
        puts("The peers are held to AVX2, though this CPU has AVX-512.");
    if (report->options.busy)
        puts("The core's other thread was kept busy.");
    if (!implementations_have_peers() && !report->options.kernels)
        puts("No peers: none was found when this program was built. `make setup` fetches them.");
    if (model)
        printf("Modelled: %s.%s\n", model->description,
               strcmp(model->core, report->host.model) == 0 ? "" : " This is another core.");
}

static void print_beside_model(double measured, double modelled, int decimals)
{
    if (modelled > 0)
        printf(" %9.*f %+6.1f%%", decimals, modelled, 100 * (measured / modelled - 1));
}

static void print_race(const struct race *race, const struct model *model)
{
    for (size_t i = 0; i < race->runner_count; i++) {
        const char *const name = race->runners[i].implementation->name;
        const struct figure figure = race->runners[i].figure;
        const unsigned long modelled =
            race->offset ? 0 : modelled_cycles(model, race->primitive->name, name, race->len);

        if (i == 0)
            printf("%-22s %7zu%c", race->primitive->name, race->len, race->offset ? 'u' : ' ');
        else
            printf("%31s", "");
        printf(" %-9s %9.0f %9.0f %9.0f", name, figure.q1, figure.median, figure.q3);
        if (race->len >= 64)
            printf(" %7.2f", figure.median / (double)race->len);
        else
            printf(" %7s", "");
        print_beside_model(figure.median, (double)modelled, 0);
        putchar('\n');
    }
}

static void print_probes(const struct report *report, const struct model *model, const char *figures)
{
    printf("\nProbes, in cycles a step\n%-10s %-41s %9s%s\n", "probe", "step", figures,
           model ? "  modelled  off by" : "");
    for (size_t i = 0; i < report->probes.runner_count; i++) {
        const double measured = report->probes.runners[i].figure.median / PROBE_STEPS;

        printf("%-10s %-41s %9.2f", probes[i].name, probes[i].step, measured);
        print_beside_model(measured, (double)modelled_cycles(model, probes[i].name, "probe", 0) / PROBE_STEPS, 2);
        putchar('\n');
    }
}

static void print_kernels(const struct report *report, const struct model *model, const char *figures)
{
    printf("\nCycles of one direct call, %s\n%-32s %-12s %-16s %9s %9s %9s%s\n", figures, "kernel", "size",
           "against its twin", "quartile", "median", "quartile", model ? "  modelled  off by" : "");
    for (const struct bare *row = report->bare; row < report->bare + report->bare_count; row++) {
        const struct kernel *const kernel = row->kernel;
        const struct figure figure = row->runner.figure;
        char size[80] = "";

        if (kernel->allows && kernel->size_name[0])
            (void)snprintf(size, sizeof size, "%s %zu", kernel->size_name, row->size);
        printf("%-32s %-12s %-16s", kernel->name, size, standings[row->standing]);
        if (figure.median > 0) {
            printf(" %9.0f %9.0f %9.0f", figure.q1, figure.median, figure.q3);
            print_beside_model(figure.median, (double)modelled_cycles(model, kernel->name, "kernel", row->size), 0);
            printf("%s%s", kernel->other_integers[0] ? "  " : "", kernel->other_integers);
        }
        putchar('\n');
    }
}

static void print_calls(const struct report *report, const struct model *model, const char *figures)
{
    printf("\nCycles of one whole call, %s%s\n", figures, report->options.unaligned ? "; u: unaligned" : "");
    printf("%-22s %7s  %-9s %9s %9s %9s %7s%s\n", "primitive", "bytes", "code", "quartile", "median", "quartile",
           "a byte", model ? "  modelled  off by" : "");
    for (size_t i = 0; i < report->race_count; i++)
        print_race(&report->races[i], model);
}

void print_tables(const struct report *report)
{
    const char *const figures = report_is_estimate(report) ? "estimated" : "measured";
    const struct model *const model = model_find(report->host.model);

    print_heading(report, model);
    (report->options.kernels ? print_kernels : print_calls)(report, model, figures);
    if (report->probes.runner_count)
        print_probes(report, model, figures);
    putchar('\n');
}
