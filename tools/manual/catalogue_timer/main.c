/* Times one kernel for the catalogue. catalogue.py writes the calls; a cycle model runs prepare() and a call. */
#include <stdio.h>
#include <stdlib.h>

#include "program/counter.h"

extern int (*const calls[])(void);
extern uint8_t inputs[];
extern const size_t input_bytes;

/* Draws inputs until the kernel accepts them, since a refusal is quick and says nothing. 0 if it does. */
int prepare(long number)
{
    uint32_t state = 1;
    for (int attempt = 0; attempt < 64; attempt++) {
        for (size_t i = 0; i < input_bytes; i++) {
            state = state * 1664525 + 1013904223;
            inputs[i] = (uint8_t)(state >> 24);
        }
        if (calls[number]() == 0)
            return 0;
    }
    return 1;
}

static double ticks_a_call(const struct counter *counter, int (*call)(void), int repeats)
{
    uint64_t start = counter->read();
    for (int i = 0; i < repeats; i++)
        call();
    return counter_ticks_since(counter, start) / repeats;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    enum { SAMPLES = 500, SAMPLE_CYCLES = 50000 };
    double ticks[SAMPLES], rates[SAMPLES];
    struct counter counter;
    long number = argc == 2 ? strtol(argv[1], NULL, 10) : -1;
    if (number < 0 || !counter_find(&counter, NULL) || prepare(number) != 0)
        return 1;
    int repeats = 1;
    while (ticks_a_call(&counter, calls[number], repeats) * repeats < SAMPLE_CYCLES * counter.rate)
        repeats *= 2;
    for (int i = 0; i < SAMPLES; i++) {
        ticks[i] = ticks_a_call(&counter, calls[number], repeats);
        rates[i] = counter.exact ? 1 : counter_ticks_per_cycle(&counter, SAMPLE_CYCLES);
    }
    qsort(ticks, SAMPLES, sizeof *ticks, ascending);
    qsort(rates, SAMPLES, sizeof *rates, ascending);
    printf("%.0f\n", ticks[SAMPLES / 50] / rates[SAMPLES / 50]);
    return 0;
}
