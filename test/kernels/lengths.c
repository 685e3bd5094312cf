/* Chooses the integer arguments of each call, and how many calls a kernel gets. */
#include <time.h>

#include "checks.h"

enum {
    DENSE_BYTES = 3000, /* every length up to here: five times the widest stride, and past the last change of path */
    DENSE_VALUES = 40,  /* but this many at least, if a length counts large blocks */
    LONG_BYTES = 20000, /* then in growing steps up to here */
    NEVER_THINNED = 200,
    MOST_FURTHER_CALLS = 5000,
    ATTEMPTS = 2000,
};

int quick, emulated;

int meets_requirements(const struct call *call, unsigned mask)
{
    for (const struct requirement *each = call->kernel->requirements; each->text; each++)
        if ((each->mentions & ~mask) == 0 && !each->holds(call->integers))
            return 0;
    return 1;
}

unsigned integers_of(const struct kernel *kernel)
{
    unsigned integers = 0;
    EACH_PARAMETER(i, kernel)
        integers |= (unsigned)(kernel->parameters[i].access == INTEGER) << i;
    return integers;
}

static uint64_t largest_buffer(struct call *call)
{
    uint64_t largest = 0;
    call->kernel->measure(call->integers, call->bytes);
    EACH_PARAMETER(i, call->kernel)
        largest = call->bytes[i] > largest ? call->bytes[i] : largest;
    return largest;
}

uint64_t unit_of(const struct kernel *kernel, int length)
{
    struct call call = {.kernel = kernel};
    EACH_PARAMETER(i, kernel)
        call.integers[i] = i == length ? MAX_BYTES : 1;
    uint64_t unit = largest_buffer(&call) / MAX_BYTES;
    return unit ? unit : 1;
}

static uint64_t draw_integer(const struct kernel *kernel, int i, uint64_t *random, int attempt)
{
    const struct parameter *parameter = &kernel->parameters[i];
    uint64_t value = next_random(random), choice = next_random(random);
    if (kernel->lengths >> i & 1)
        return value % (DENSE_BYTES / unit_of(kernel, i) + DENSE_VALUES) >> choice % 8;
    if (!parameter->exact_width && !parameter->secret)
        return value % (attempt < ATTEMPTS / 2 ? 33 : 1025);
    const uint64_t kinds[] = {value, value >> choice / 4 % 64, ~(value % 40), UINT32_MAX - value % 40};
    return kinds[choice % 4] & UINT64_MAX >> (64 - 8 * parameter->size);
}

/* Draws the public integers that are not fixed. Several lengths may multiply, so small buffers are preferred. */
static int try_integers(struct call *call, unsigned fixed)
{
    const struct kernel *kernel = call->kernel;
    uint64_t random = ~call->seed;
    unsigned integers = integers_of(kernel);
    EACH_PARAMETER(i, kernel)
        call->integers[i] = fixed >> i & 1 ? call->integers[i] : 1;
    uint64_t modest = 2 * (largest_buffer(call) + DENSE_BYTES);
    for (int round = 0; round < ATTEMPTS / 10; round++) {
        EACH_PARAMETER(i, kernel)
            for (int attempt = 0; (integers & ~fixed) >> i & 1 && attempt < ATTEMPTS; attempt++) {
                call->integers[i] = draw_integer(kernel, i, &random, attempt);
                if (meets_requirements(call, 1U << i))
                    break;
            }
        uint64_t largest = largest_buffer(call);
        if (meets_requirements(call, integers) && largest <= MAX_BYTES && (largest <= modest || round > 20))
            return 1;
    }
    return 0;
}

void draw_integers(struct call *call, unsigned fixed)
{
    if (!try_integers(call, fixed))
        fail("no integers were found that meet the requirements of %s", call->kernel->name);
}

static void run(struct call *call, void (*test)(struct call *))
{
    current_call = call;
    circumstance = "while preparing";
    test(call);
    current_call = NULL;
    release(call);
}

double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static int is_thin(struct effort effort)
{
    return emulated && effort.meter == cpu_seconds;
}

static int is_wanted(uint64_t seen, struct effort effort)
{
    if (quick)
        return seen < 4 || seen % (seen < 80 ? 13 : 97) == 0;
    if (is_thin(effort))
        return seen < 6 || seen % (seen < NEVER_THINNED ? 7 : 61) == 0;
    return seen < NEVER_THINNED || seen % effort.step == 0;
}

/* Where a last pass is just full, a kernel may have a path for that length alone. */
static int ends_a_pass(uint64_t bytes, struct effort effort)
{
    return !quick && !is_thin(effort) && (bytes + 64) % 256 <= 64 && bytes % 32 == 0;
}

static void sweep(const struct kernel *kernel, int length, struct effort effort, void (*test)(struct call *))
{
    uint64_t unit = unit_of(kernel, length), next_long = 0, seen = 0;
    double limit = effort.meter() + effort.allowance;
    int spent = 0;
    for (uint64_t n = 0; n * unit <= MAX_BYTES; n++) {
        int dense = !spent && (n * unit <= DENSE_BYTES || seen < DENSE_VALUES);
        if (!dense && n * unit > LONG_BYTES)
            break;
        if (!dense && n < next_long)
            continue;
        struct call call = {.kernel = kernel, .seed = (n + 1) * 100 + (unsigned)length};
        call.integers[length] = n;
        if (!meets_requirements(&call, 1U << length))
            continue;
        seen++;
        if ((!dense || is_wanted(seen, effort) || ends_a_pass(n * unit, effort)) && try_integers(&call, 1U << length)) {
            run(&call, test);
            spent = (effort.step > 1 || is_thin(effort)) && effort.meter() > limit;
        }
        next_long = n + n / (quick || spent ? 1 : is_thin(effort) ? 3 : 12) + 1;
    }
}

/* How many calls there are may depend on the machine, but each call is the same on all. */
void for_each_call(const struct kernel *kernel, struct effort effort, void (*test)(struct call *))
{
    if (is_thin(effort))
        effort.least = 1 + effort.least / 5;
    EACH_PARAMETER(i, kernel)
        if (kernel->lengths >> i & 1)
            sweep(kernel, i, effort, test);
    double limit = effort.meter() + effort.further;
    for (unsigned n = 0; n < (quick ? 2 : MOST_FURTHER_CALLS) && (n < effort.least || effort.meter() < limit); n++) {
        struct call call = {.kernel = kernel, .seed = n * 100 + 99};
        draw_integers(&call, 0);
        run(&call, test);
    }
}
