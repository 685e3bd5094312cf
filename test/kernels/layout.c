/* Gives each buffer of a call its place. Each parameter has a region between inaccessible pages, mapped twice: the
 * kernel gets its inputs in the view that is read-only. */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checks.h"

enum { GUARD = 1 << 16, REGION = MAX_BYTES + GUARD, MARGIN = 64, MARGIN_BYTE = 0xc3 };

static uint8_t *writable[MAX_PARAMETERS], *read_only[MAX_PARAMETERS];

static uint8_t *map_between_guards(int file, int protection)
{
    uint8_t *whole = mmap(NULL, REGION + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole == MAP_FAILED || mmap(whole + GUARD, REGION, protection, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
        fail("cannot map memory");
    return whole + GUARD;
}

static void map_region(int i)
{
    FILE *file = tmpfile();
    if (!file || ftruncate(fileno(file), REGION) != 0)
        fail("cannot make a temporary file");
    read_only[i] = map_between_guards(fileno(file), PROT_READ);
    writable[i] = map_between_guards(fileno(file), PROT_READ | PROT_WRITE);
    fclose(file);
}

static size_t margin(ptrdiff_t available)
{
    return available < MARGIN ? (size_t)available : MARGIN;
}

void place(struct placed *placed, const struct call *call, enum layout layout, int output, int input)
{
    static const char *const descriptions[][2] = {
        [PAGE_END] = {"at the end of a page", "in place at the end of a page"},
        [PAGE_START] = {"at the start of a page", "in place at the start of a page"},
        [MISALIGNED] = {"misaligned", "in place and misaligned"},
        [NULL_IF_EMPTY] = {"NULL where empty", "in place and NULL where empty"},
    };
    circumstance = descriptions[layout][output != APART];
    placed->output = output;
    placed->input = input;
    uint64_t random = call->seed << 8;
    EACH_PARAMETER(i, call->kernel) {
        const struct parameter *parameter = &call->kernel->parameters[i];
        placed->arguments[i] = call->integers[i];
        placed->at[i] = NULL;
        if (parameter->access == INTEGER || i == input)
            continue;
        if (!writable[i])
            map_region(i);
        size_t room = i == output && call->bytes[input] > call->bytes[i] ? call->bytes[input] : call->bytes[i];
        size_t offset = MARGIN + (next_random(&random) % 64 & -(size_t)parameter->size);
        offset = layout == PAGE_END ? REGION - room : layout == PAGE_START ? 0 : offset;
        uint8_t *at = writable[i] + offset;
        memset(at - margin(at - writable[i]), MARGIN_BYTE, margin(at - writable[i]));
        memcpy(at, call->data[i], call->bytes[i]);
        if (i == output)
            memcpy(at, call->data[input], call->bytes[input]);
        memset(at + room, MARGIN_BYTE, margin(writable[i] + REGION - (at + room)));
        placed->at[i] = at;
        placed->room[i] = room;
        placed->arguments[i] = (uintptr_t)(parameter->access == READS ? read_only[i] + offset : at);
        if (layout == NULL_IF_EMPTY && room == 0)
            placed->arguments[i] = 0;
    }
    if (output != APART)
        placed->arguments[input] = placed->arguments[output];
}

/* One of the ways, the same for each choice of secrets. */
void place_somehow(struct placed *placed, const struct call *call)
{
    uint64_t random = call->seed << 16;
    int output = APART, input = APART;
    EACH_PARAMETER(i, call->kernel)
        EACH_PARAMETER(j, call->kernel)
            if (call->kernel->parameters[i].may_equal >> j & 1 && next_random(&random) % 2) {
                output = i;
                input = j;
            }
    place(placed, call, (enum layout)(next_random(&random) % 4), output, input);
}

static int is_untouched(const uint8_t *p, size_t len)
{
    return len == 0 || (p[0] == MARGIN_BYTE && memcmp(p, p + 1, len - 1) == 0);
}

void check_margins(const struct placed *placed, const struct call *call)
{
    EACH_PARAMETER(i, call->kernel) {
        const uint8_t *start = placed->at[i];
        if (!start || call->kernel->parameters[i].access == READS)
            continue;
        const uint8_t *end = start + placed->room[i];
        size_t before = margin(start - writable[i]);
        if (!is_untouched(start - before, before) || !is_untouched(end, margin(writable[i] + REGION - end)))
            fail("writes outside %s", call->kernel->parameters[i].name);
    }
}
