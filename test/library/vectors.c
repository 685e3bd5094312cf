/* Runs reference vectors on each back end. docs/vectors.md has the format.
 *
 *     vectors [OPTION...] FILE...           files in our format
 *     vectors [OPTION...] --listed LIST     for make check-vectors: what tools/vectorfiles has listed, reported in full
 *
 *     --best    only the best back end
 *     --slow    also the cases that take up to a second or so, and far longer in an emulator
 *     --long    those too, and on the best back end the ones that take minutes
 */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "vector_lines.h"
#include "vector_report.h"

int with_slow_cases, with_long_cases, on_best_backend;
const char long_case[] = "too slow here; LONG=1 runs such cases";
static const char no_set[] = "its name begins with that of no set; docs/vectors.md lists them";
static int long_cases_wanted;

/* The file in our format that is being read. */
static struct {
    const vector_set *set;
    int in_doubt, foreign; /* beside a file of vectors may lie its script or its notes, under the same name */
} own;

static void run_case(const vector_set *set, const char *place, const char *line)
{
    field fields[MOST_FIELDS];
    char complaint[200];
    size_t ran = 0, left = 0;
    const char *wrong = read_case(fields, set, line);
    for (const char *backend = NULL; wrong == NULL && (backend = next_backend(backend));) {
        on_best_backend = ran + left == 0;
        with_long_cases = long_cases_wanted && on_best_backend;
        const char *result = set->check(fields, set->variant);
        *(result == long_case ? &left : &ran) += 1;
        if (result != NULL && result != long_case) {
            snprintf(complaint, sizeof complaint, "%s (%s)", result, backend);
            wrong = complaint;
        }
    }
    free_buffers();
    if (wrong != NULL)
        count_failure(place, wrong);
    else if (ran == 0)
        count_skips(1, long_case);
    else
        count_pass();
    if (wrong == NULL && ran > 0 && left > 0)
        remark("passed, but were too slow for the lesser back ends");
}

static void begin_own_file(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash != NULL ? slash + 1 : path, *dot = strrchr(name, '.');
    begin_file(path);
    own.set = find_vector_set(name);
    own.in_doubt = dot == NULL || strcasecmp(dot, ".txt") != 0;
    own.foreign = 0;
    if (own.set == NULL)
        count_skips(0, no_set);
}

static void run_own_line(const char *place, char *line)
{
    line = without_comment(line);
    if (*line == 0 || own.foreign)
        return;
    if (own.set == NULL) {
        own.foreign = own.in_doubt;
        count_skips(!own.foreign && strchr(line, '='), no_set);
    } else if (own.set->check == NULL) {
        count_skips(1, "qkern has no function for this set");
    } else if (own.in_doubt && !begins_with_a_field(own.set, line)) {
        own.foreign = 1;
        count_skips(0, "it is not named .txt, and does not begin with a case in our format");
    } else {
        own.in_doubt = 0;
        run_case(own.set, place, line);
    }
}

/* Hands over each line, whether LF, CR or both end it. A line has a zero byte in it only if `len` says so. */
static void read_lines(const char *path, void (*take)(size_t number, char *line, size_t len))
{
    FILE *file = fopen(path, "rb");
    char *piece = NULL;
    size_t room = 0, number = 0;
    for (ssize_t len; file != NULL && (len = getline(&piece, &room, file)) > 0;) {
        char *end = piece + len - (piece[len - 1] == '\n'), *line = piece, *stop;
        do {
            stop = memchr(line, '\r', (size_t)(end - line));
            stop = stop != NULL ? stop : end;
            *stop = 0;
            take(++number, line, (size_t)(stop - line));
        } while ((line = stop + 1) < end);
    }
    if (file == NULL || ferror(file))
        count_failure("", strerror(errno));
    free(piece);
    if (file != NULL)
        fclose(file);
}

static void take_own_line(size_t number, char *line, size_t len)
{
    char place[24];
    snprintf(place, sizeof place, ":%zu", number);
    if (strlen(line) == len) {
        run_own_line(place, line);
    } else if (own.set != NULL && !own.foreign) {
        own.foreign = 1;
        count_failure(place, "malformed: it has a zero byte, as UTF-16 does; save it as UTF-8");
    }
}

static void run_own_file(const char *path)
{
    begin_own_file(path);
    read_lines(path, take_own_line);
}

static char *after_tab(char *text)
{
    text += strcspn(text, "\t");
    if (*text != 0)
        *text++ = 0;
    return text;
}

/* tools/vectorfiles/entries.py says what the entries mean. */
static void take_entry(size_t number, char *kind, size_t len)
{
    char *place = after_tab(kind), *text = after_tab(place);
    const vector_set *set = find_vector_set(kind);
    (void)number, (void)len;
    if (strcmp(kind, "read") == 0)
        run_own_file(text);
    else if (strcmp(kind, "own") == 0)
        begin_own_file(text);
    else if (strcmp(kind, "line") == 0)
        run_own_line(place, text);
    else if (strcmp(kind, "file") == 0)
        begin_file(text);
    else if (strcmp(kind, "skip") == 0)
        count_skips(*place != 0, text);
    else if (strcmp(kind, "fail") == 0)
        count_failure(place, text);
    else if (set != NULL)
        run_case(set, place, text);
    else
        count_failure(place, "the list names an unknown set");
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--best") == 0)
            best_only = 1;
        else if (strcmp(argv[i], "--slow") == 0)
            with_slow_cases = 1;
        else if (strcmp(argv[i], "--long") == 0)
            with_slow_cases = long_cases_wanted = 1;
        else if (strcmp(argv[i], "--listed") == 0)
            full_report = 1;
        else if (full_report)
            read_lines(argv[i], take_entry);
        else
            run_own_file(argv[i]);
    }
    return end_report();
}
