#define _GNU_SOURCE
#include "counter.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hardware.h"

#define PMCR_ENABLE (1U << 0)
#define PMCR_DIVIDE_BY_64 (1U << 3)
#define PMCR_STOP_WHEN_PROHIBITED (1U << 5)
#define PMCNTEN_CYCLES (1U << 31)

static bool advances(uint64_t (*read)(void))
{
    const uint64_t before = read();

    hardware_add_chain(100);
    return read() != before;
}

static int perf_descriptor;

static uint64_t read_perf(void) { return hardware_perf_read(perf_descriptor); }

static bool open_perf(void)
{
    perf_descriptor = hardware_perf_open(true);
    if (perf_descriptor < 0) /* the Cortex-A8 cannot tell the kernel's cycles from ours */
        perf_descriptor = hardware_perf_open(false);
    if (perf_descriptor < 0)
        return false;
    if (advances(read_perf))
        return true;
    close(perf_descriptor);
    return false;
}

static uint64_t read_pmccntr(void) { return hardware_read_pmccntr(); }

static bool start_pmccntr(void)
{
    hardware_write_pmcr((hardware_read_pmcr() | PMCR_ENABLE) & ~(PMCR_DIVIDE_BY_64 | PMCR_STOP_WHEN_PROHIBITED));
    hardware_write_pmcntenset(PMCNTEN_CYCLES);
    return advances(read_pmccntr);
}

static void leave_quietly(int signal_number)
{
    (void)signal_number;
    _exit(1);
}

/* A child goes first, since the attempt is fatal unless the kernel allows it. */
static bool open_pmccntr(void)
{
    int status;

    if (!hardware_has_pmu())
        return false;
    hardware_stay_on_this_core(); /* each core has its own counter */
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGILL, leave_quietly);
        _exit(!start_pmccntr());
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 && start_pmccntr();
}

static bool open_clock(void) { return true; }

static const struct {
    const char *name;
    bool (*open)(void);
    uint64_t (*read)(void);
    uint64_t mask;
    bool counts_cycles;
} candidates[] = {
    {"perf_event", open_perf, read_perf, UINT64_MAX, true},
    {"pmccntr", open_pmccntr, read_pmccntr, UINT32_MAX, true},
    {"tsc", hardware_has_tsc, hardware_read_tsc, UINT64_MAX, false},
    {"clock", open_clock, hardware_nanoseconds, UINT64_MAX, false},
};

#define CANDIDATES (sizeof candidates / sizeof *candidates)

double counter_ticks_since(const struct counter *counter, uint64_t start)
{
    return (double)((counter->read() - start) & counter->mask) - counter->overhead;
}

double counter_ticks_per_cycle(const struct counter *counter, double cycles)
{
    const unsigned long turns = (unsigned long)(cycles / ADDS_PER_TURN) + 1;
    const uint64_t start = counter->read();

    hardware_add_chain(turns);
    return counter_ticks_since(counter, start) / ((double)turns * ADDS_PER_TURN);
}

static double smaller(double a, double b) { return a < b ? a : b; }

/* Returns ticks per cycle, or 0 if the counter is too coarse to see a million of them. */
static double calibrate(struct counter *counter)
{
    double overhead = 1e18, step = 1e18, rate = 1e18;

    for (int i = 0; i < 20; i++)
        rate = smaller(rate, counter_ticks_per_cycle(counter, 1e6));
    if (rate <= 0)
        return 0;
    for (int i = 0; i < 100; i++) {
        const uint64_t start = counter->read();
        double ticks = counter_ticks_since(counter, start);

        overhead = smaller(overhead, ticks);
        while (ticks == 0)
            ticks = counter_ticks_since(counter, start);
        step = smaller(step, ticks);
    }
    counter->overhead = overhead;
    counter->grain = step / rate;
    return rate;
}

bool counter_find(struct counter *counter, const char *wanted)
{
    for (size_t i = 0; i < CANDIDATES; i++) {
        if ((wanted && strcmp(wanted, candidates[i].name) != 0) || !candidates[i].open())
            continue;
        *counter = (struct counter){.name = candidates[i].name, .read = candidates[i].read, .mask = candidates[i].mask};
        const double rate = counter->rate = calibrate(counter);
        /* An emulator's "cycle counter" is a clock in disguise, and fails to count one cycle an addition. */
        counter->exact = candidates[i].counts_cycles && rate > 0.97 && rate < 1.05;
        if (rate > 0)
            return true;
    }
    return false;
}

bool counter_name_is_known(const char *name)
{
    for (size_t i = 0; i < CANDIDATES; i++)
        if (strcmp(name, candidates[i].name) == 0)
            return true;
    return false;
}
