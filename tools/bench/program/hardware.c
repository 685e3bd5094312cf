#define _GNU_SOURCE
#include "hardware.h"

#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/syscall.h>

int hardware_perf_open(bool exclude_kernel)
{
    struct perf_event_attr event = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof event,
        .config = PERF_COUNT_HW_CPU_CYCLES,
        .exclude_kernel = exclude_kernel,
        .exclude_hv = exclude_kernel,
    };
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0UL);
}

void hardware_stay_on_this_core(void)
{
    const int core = sched_getcpu();
    cpu_set_t cores;

    if (core < 0)
        return;
    CPU_ZERO(&cores);
    CPU_SET((size_t)core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}
#else
int hardware_perf_open(bool exclude_kernel) { return (void)exclude_kernel, -1; }
void hardware_stay_on_this_core(void) {}
#endif

uint64_t hardware_perf_read(int descriptor)
{
    uint64_t cycles;

    return read(descriptor, &cycles, sizeof cycles) == (ssize_t)sizeof cycles ? cycles : 0;
}

#ifdef __arm__
bool hardware_has_pmu(void) { return true; }
void hardware_write_pmcr(uint32_t value) { __asm__ volatile("mcr p15, 0, %0, c9, c12, 0" : : "r"(value)); }
void hardware_write_pmcntenset(uint32_t value) { __asm__ volatile("mcr p15, 0, %0, c9, c12, 1" : : "r"(value)); }

uint32_t hardware_read_pmcr(void)
{
    uint32_t value;

    __asm__ volatile("mrc p15, 0, %0, c9, c12, 0" : "=r"(value));
    return value;
}

uint32_t hardware_read_pmccntr(void)
{
    uint32_t value;

    __asm__ volatile("mrc p15, 0, %0, c9, c13, 0" : "=r"(value) : : "memory");
    return value;
}
#else
bool hardware_has_pmu(void) { return false; }
void hardware_write_pmcr(uint32_t value) { (void)value; }
void hardware_write_pmcntenset(uint32_t value) { (void)value; }
uint32_t hardware_read_pmcr(void) { return 0; }
uint32_t hardware_read_pmccntr(void) { return 0; }
#endif

#ifdef __x86_64__
bool hardware_has_tsc(void) { return true; }

uint64_t hardware_read_tsc(void)
{
    uint32_t low, high;

    __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}
#else
bool hardware_has_tsc(void) { return false; }
uint64_t hardware_read_tsc(void) { return 0; }
#endif

uint64_t hardware_nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The addend is a register, because some cores fold chains of constants. */
#if defined(__x86_64__)
#define ADD(sum, addend) __asm__ volatile("add %1, %0" : "+r"(sum) : "r"(addend))
#elif defined(__arm__) || defined(__aarch64__)
#define ADD(sum, addend) __asm__ volatile("add %0, %0, %1" : "+r"(sum) : "r"(addend))
#else
#define ADD(sum, addend) (sum) += (addend); __asm__ volatile("" : "+r"(sum), "+r"(addend))
#endif
#define FIVE(step) step; step; step; step; step

void hardware_add_chain(unsigned long turns)
{
    unsigned long sum = 0, addend = turns;

    while (turns--) {
        FIVE(FIVE(FIVE(ADD(sum, addend); ADD(sum, addend))));
    }
}
