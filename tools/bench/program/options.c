#define _GNU_SOURCE
#include "options.h"

#include <ctype.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases/kernels.h"
#include "measure.h"

static const char usage[] =
    "usage: qkern-bench [OPTION]... [PRIMITIVE]...\n"
    "Tests qkern's kernels and times them beside their peers. A PRIMITIVE may be a pattern, such as 'hs_*'.\n"
    "\n"
    "  -l, --lengths LIST  in bytes, such as 64,1536 or 0-256 or 0-8192/64 (default: a few for each primitive)\n"
    "  -s, --seconds S     how long to sample (default: 5)\n"
    "      --kernels       time bare kernels: the patterns are of their names, and LIST is of their first size\n"
    "      --only LIST     these implementations alone, such as neon,ref (default: the best level, ref, the peers)\n"
    "      --unaligned     buffers one byte past a cache line\n"
    "      --full          every length from 0 to 8192 unless given, aligned and not; S is for each primitive\n"
    "      --counter NAME  perf_event, pmccntr, tsc or clock (default: the first of these that works)\n"
    "      --no-avx512     hold the peers to AVX2\n"
    "      --busy[=CPU]    keep the core's other thread busy; CPU is its number, where the system does not know it\n"
    "      --json          print JSON instead of tables\n"
    "      --quiet         show no progress\n"
    "      --test          test, and time nothing\n"
    "      --list          name the primitives\n"
    "\n"
    "The status is 1 if an implementation gave a wrong answer, and 2 for a mistake on the command line.\n";

_Noreturn void options_refuse(const char *format, const char *word)
{
    (void)fputs("qkern-bench: ", stderr);
    (void)fprintf(stderr, format, word);
    (void)fputc('\n', stderr);
    exit(2);
}

static bool read_length(const char **text, size_t *length)
{
    char *end;

    if (!isdigit((unsigned char)**text))
        return false;
    *length = strtoul(*text, &end, 10);
    *text = end;
    return *length <= LONGEST_MESSAGE;
}

static bool skip(const char **text, char mark) { return **text == mark && ++*text; }

static bool mark_lengths(bool *wanted, const char *text)
{
    do {
        size_t first, last, step = 1;

        if (!read_length(&text, &first))
            return false;
        last = first;
        if (skip(&text, '-') && (!read_length(&text, &last) || (skip(&text, '/') && !read_length(&text, &step))))
            return false;
        if (last < first || step == 0)
            return false;
        for (size_t len = first; len <= last; len += step)
            wanted[len] = true;
    } while (skip(&text, ','));
    return *text == '\0';
}

static void read_lengths(struct options *options, const char *text)
{
    bool *const wanted = allocate(LONGEST_MESSAGE + 1, sizeof *wanted);

    if (!mark_lengths(wanted, text))
        options_refuse("'%s' is no list of lengths; write 64,1536 or 0-256 or 0-8192/64, up to 1048576", text);
    options->lengths = allocate(LONGEST_MESSAGE + 1, sizeof *options->lengths);
    for (size_t len = 0; len <= LONGEST_MESSAGE; len++)
        if (wanted[len])
            options->lengths[options->length_count++] = len;
    free(wanted);
}

static double read_seconds(const char *text)
{
    char *end;
    const double seconds = strtod(text, &end);

    if (end == text || *end || !(seconds >= 0 && seconds <= 3600))
        options_refuse("--seconds wants a number from 0 to 3600, not '%s'", text);
    return seconds;
}

static void check_pattern(const char *pattern)
{
    for (size_t i = 0; i < primitive_count; i++)
        if (fnmatch(pattern, primitives[i].name, 0) == 0)
            return;
    (void)fprintf(stderr, "qkern-bench: no primitive is called '%s'; there are", pattern);
    for (size_t i = 0; i < primitive_count; i++)
        (void)fprintf(stderr, " %s", primitives[i].name);
    (void)fputc('\n', stderr);
    exit(2);
}

static void check_kernel_pattern(const char *pattern)
{
    for (const struct kernel *kernel = kernels; kernel->name; kernel++)
        if (fnmatch(pattern, kernel->name, 0) == 0)
            return;
    options_refuse("no kernel is called '%s'; --kernels --list names them, and make's EXTRA adds files", pattern);
}

struct options options_read(int argc, char **argv)
{
    static const struct option known[] = {
        {"lengths", 1, NULL, 'l'}, {"seconds", 1, NULL, 's'},   {"only", 1, NULL, 'o'}, {"unaligned", 0, NULL, 'u'},
        {"counter", 1, NULL, 'c'}, {"no-avx512", 0, NULL, 'a'}, {"full", 0, NULL, 'f'}, {"json", 0, NULL, 'j'},
        {"test", 0, NULL, 't'},    {"list", 0, NULL, 'L'},      {"help", 0, NULL, 'h'}, {"quiet", 0, NULL, 'q'},
        {"busy", 2, NULL, 'b'},    {"kernels", 0, NULL, 'k'},   {NULL, 0, NULL, 0},
    };
    static char name[] = "qkern-bench";
    struct options options = {.seconds = 5, .avx512 = true};
    const char *lengths = NULL;

    argv[0] = name; /* for getopt's messages */
    for (int letter; (letter = getopt_long(argc, argv, "l:s:h", known, NULL)) != -1;) {
        switch (letter) {
        case 'l': lengths = optarg; break;
        case 's': options.seconds = read_seconds(optarg); break;
        case 'o': options.only = optarg; break;
        case 'u': options.unaligned = true; break;
        case 'c': options.counter = optarg; break;
        case 'a': options.avx512 = false; break;
        case 'b': options.busy = true, options.neighbour = optarg; break;
        case 'f': options.full = true; break;
        case 'j': options.json = true; break;
        case 'k': options.kernels = true; break;
        case 'q': options.quiet = true; break;
        case 't': options.test = true; break;
        case 'L': options.list = true; break;
        case 'h': exit(fputs(usage, stdout) == EOF);
        default: options_refuse("%s", "--help lists the options");
        }
    }
    if (options.counter && !counter_name_is_known(options.counter))
        options_refuse("no counter is called '%s'; there are perf_event, pmccntr, tsc and clock", options.counter);
    options.patterns = argv + optind;
    options.pattern_count = (size_t)(argc - optind);
    for (size_t i = 0; i < options.pattern_count; i++)
        (options.kernels ? check_kernel_pattern : check_pattern)(options.patterns[i]);
    if (options.kernels && (options.full || options.unaligned || options.only))
        options_refuse("%s", "--kernels does not go with --full, --unaligned or --only");
    if (lengths || options.full)
        read_lengths(&options, lengths ? lengths : "0-8192");
    options.aligned = options.full || !options.unaligned;
    options.unaligned |= options.full;
    return options;
}

bool options_want_primitive(const struct options *options, const struct primitive *primitive)
{
    for (size_t i = 0; i < options->pattern_count; i++)
        if (fnmatch(options->patterns[i], primitive->name, 0) == 0)
            return true;
    return options->pattern_count == 0 && (!primitive->on_request || (options->list && !options->json));
}

bool options_name_implementation(const struct options *options, const char *name)
{
    const char *list = options->only;

    do {
        const size_t width = strcspn(list, ",");

        if (width == strlen(name) && strncmp(list, name, width) == 0)
            return true;
        list += width;
    } while (skip(&list, ','));
    return false;
}

size_t options_lengths(const struct options *options, const struct primitive *primitive, const size_t **lengths)
{
    size_t count = 0;

    if (options->lengths && !primitive->trials) {
        *lengths = options->lengths;
        return options->length_count;
    }
    *lengths = primitive->lengths;
    while (count < MOST_STANDARD_LENGTHS && primitive->lengths[count])
        count++;
    return count;
}
