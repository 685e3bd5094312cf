/* Fills the buffers of a call: with random bytes, and with those at which carries go wrong. */
#include <stdlib.h>
#include <string.h>

#include "checks.h"

enum pattern { RANDOM, ZEROS, ONES, SMALL, NEAR_TOP, EDGE_WORDS, COUNTER };

uint64_t next_random(uint64_t *state)
{
    uint64_t x = *state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    return x ^ x >> 32;
}

static void fill_randomly(uint8_t *p, size_t len, uint64_t *random)
{
    for (size_t i = 0; i < len; i += 8) { /* into the spare bytes that each buffer has */
        uint64_t word = next_random(random);
        memcpy(p + i, &word, 8);
    }
}

/* A counter of 4, 8 or 16 bytes, in either byte order, a few blocks short of wrapping. Most often it comes first. */
static void set_counter(uint8_t *p, size_t len, uint64_t *random)
{
    size_t width = (size_t)4 << next_random(random) % 5 / 2;
    if (len < width)
        return;
    const size_t starts[] = {0, 0, len - width, next_random(random) % (len - width + 1) / 4 * 4};
    p += starts[next_random(random) % 4];
    memset(p, 0xff, width);
    uint64_t choice = next_random(random);
    p[choice % 3 ? 0 : width - 1] -= choice / 6 % (choice / 3 % 2 ? 10 : 40);
}

static void fill_buffer(uint8_t *p, size_t len, enum pattern pattern, uint64_t *random)
{
    static const uint32_t edges[] = {0, 0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff, 0xffffffff, 0xffffffff};
    uint64_t choice = next_random(random);
    if (pattern == RANDOM || pattern == COUNTER)
        fill_randomly(p, len, random);
    else
        memset(p, pattern == ONES || pattern == NEAR_TOP ? 0xff : 0, len);
    if (pattern == COUNTER)
        set_counter(p, len, random);
    if (pattern == SMALL)
        p[0] = 1 + choice % 4;
    if (pattern == NEAR_TOP && len > 0) { /* around 2^255 - 19 and twice that, if len is 32 */
        p[len - 1] >>= choice % 2;
        p[0] -= choice / 2 % (len == 32 ? 40 : 8);
    }
    for (size_t i = 0; pattern == EDGE_WORDS && i < len; i += 4)
        memcpy(p + i, &edges[next_random(random) % COUNT(edges)], 4);
}

/* One call in eight is all ones, and one all random. In the others each buffer has its own pattern. */
static enum pattern choose_pattern(uint64_t mood, uint64_t bytes, uint64_t *random)
{
    static const enum pattern mixed[] = {RANDOM, RANDOM, RANDOM, ZEROS, ONES, ONES, SMALL, NEAR_TOP, EDGE_WORDS};
    if (mood % 8 < 2)
        return mood % 8 ? RANDOM : ONES;
    if (bytes <= 16 && next_random(random) % 2)
        return COUNTER;
    return next_random(random) % 10 ? mixed[next_random(random) % COUNT(mixed)] : COUNTER;
}

/* Halves one element of the buffer until the requirement holds, so that all ones become the largest value allowed. */
static int shrink(uint8_t *p, size_t bytes, size_t size, const struct requirement *need, const uint64_t *arguments)
{
    for (uint8_t *element = p; element < p + bytes; element += size) {
        uint64_t original = 0;
        memcpy(&original, element, size);
        for (uint64_t value = original; value;) {
            value >>= 1;
            memcpy(element, &value, size);
            if (need->holds(arguments))
                return 1;
        }
        memcpy(element, &original, size);
    }
    return 0;
}

static int meet_requirements(struct call *call)
{
    const struct kernel *kernel = call->kernel;
    uint64_t arguments[MAX_PARAMETERS];
    EACH_PARAMETER(i, kernel)
        arguments[i] = call->data[i] ? (uintptr_t)call->data[i] : call->integers[i];
    for (const struct requirement *need = kernel->requirements; need->text; need++)
        EACH_PARAMETER(i, kernel)
            if (need->mentions >> i & 1 && call->data[i] && !need->holds(arguments))
                shrink(call->data[i], call->bytes[i], kernel->parameters[i].size, need, arguments);
    for (const struct requirement *need = kernel->requirements; need->text; need++)
        if (!need->holds(arguments))
            return 0;
    return 1;
}

static int is_named(const struct kernel *kernel, const char *stem)
{
    size_t length = strlen(stem);
    return strncmp(kernel->name, stem, length) == 0 && kernel->name + length == strrchr(kernel->name, '_');
}

/* The maker of the same back end, or else the one in the same file, or else any. */
static const struct kernel *find_maker(const struct kernel *user, const char *stem)
{
    const struct kernel *found = NULL;
    for (const struct kernel *const *each = kernels; *each; each++) {
        if (!is_named(*each, stem))
            continue;
        if (strcmp(strrchr((*each)->name, '_'), strrchr(user->name, '_')) == 0)
            return *each;
        if (!found || strcmp((*each)->file, user->file) == 0)
            found = *each;
    }
    if (!found)
        fail("%s is not among the kernels", stem);
    return found;
}

static int first_output(const struct kernel *kernel)
{
    EACH_PARAMETER(i, kernel)
        if (kernel->parameters[i].access == WRITES)
            return i;
    fail("%s is said to fill opaque memory, but writes none", kernel->name);
}

int is_opaque(const struct kernel *kernel, int parameter)
{
    for (const struct kernel *const *user = kernels; *user; user++)
        EACH_PARAMETER(i, *user) {
            const char *stem = (*user)->parameters[i].made_by;
            if (stem && is_named(kernel, stem) && parameter == first_output(kernel))
                return 1;
        }
    return kernel->parameters[parameter].made_by != NULL;
}

int has_secrets(const struct kernel *kernel)
{
    EACH_PARAMETER(i, kernel)
        if (kernel->parameters[i].secret && kernel->parameters[i].access != WRITES)
            return 1;
    return 0;
}

/* The maker shares the integers of like name with its user. */
// NOLINTNEXTLINE(misc-no-recursion): a maker may read opaque memory too
static void make_opaque(struct call *call, int opaque, enum secrets secrets, enum side side)
{
    const struct parameter *wanted = &call->kernel->parameters[opaque];
    const struct kernel *maker = find_maker(call->kernel, wanted->made_by);
    struct call making = {.kernel = maker, .seed = call->seed + ((uint64_t)(opaque + 1) << 32)};
    unsigned shared = 0;
    EACH_PARAMETER(i, maker)
        EACH_PARAMETER(j, call->kernel)
            if (!call->data[j] && strcmp(maker->parameters[i].name, call->kernel->parameters[j].name) == 0) {
                making.integers[i] = call->integers[j];
                shared |= 1U << i;
            }
    draw_integers(&making, shared);
    fill(&making, wanted->secret ? secrets : EDGY_SECRETS, side);

    uint64_t arguments[MAX_PARAMETERS];
    EACH_PARAMETER(i, maker)
        arguments[i] = making.data[i] ? (uintptr_t)making.data[i] : making.integers[i];
    (side == TWIN ? maker->call_twin : maker->call)(arguments);
    int output = first_output(maker);
    if (!call->data[opaque] || !making.data[output] || making.bytes[output] < call->bytes[opaque])
        fail("%s does not fill %s", maker->name, wanted->name);
    memcpy(call->data[opaque], making.data[output], call->bytes[opaque]);
    release(&making);
}

static void fill_parameter(struct call *call, int i, enum secrets secrets, uint64_t attempt)
{
    static const enum pattern plain[] = {[RANDOM_SECRETS] = RANDOM, [ZERO_SECRETS] = ZEROS, [ONE_SECRETS] = ONES};
    const struct parameter *parameter = &call->kernel->parameters[i];
    uint64_t random = call->seed, mood = next_random(&random);
    secrets = parameter->secret ? secrets : EDGY_SECRETS;
    random = mood + (attempt << 16) + ((uint64_t)secrets << 8) + (unsigned)i;
    enum pattern pattern = secrets == EDGY_SECRETS ? choose_pattern(mood, call->bytes[i], &random) : plain[secrets];
    if (attempt > 0 || parameter->access == WRITES)
        pattern = RANDOM;

    if (parameter->access != INTEGER) {
        if (!call->data[i] && !(call->data[i] = malloc(call->bytes[i] + 8)))
            fail("out of memory");
        fill_buffer(call->data[i], call->bytes[i], pattern, &random);
    } else if (parameter->secret) {
        fill_buffer((uint8_t *)&call->integers[i], 8, pattern, &random);
        call->integers[i] &= UINT64_MAX >> (64 - 8 * parameter->size);
        call->integers[i] >>= attempt ? next_random(&random) % (8 * (uint64_t)parameter->size) : 0;
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
void fill(struct call *call, enum secrets secrets, enum side side)
{
    for (uint64_t attempt = 0; attempt == 0 || !meet_requirements(call); attempt++) {
        if (attempt == 10000)
            fail("no data were found that meet the requirements of %s", call->kernel->name);
        EACH_PARAMETER(i, call->kernel)
            fill_parameter(call, i, secrets, attempt);
    }
    EACH_PARAMETER(i, call->kernel)
        if (call->kernel->parameters[i].made_by)
            make_opaque(call, i, secrets, side);
}

void release(struct call *call)
{
    EACH_PARAMETER(i, call->kernel)
        free(call->data[i]);
}
