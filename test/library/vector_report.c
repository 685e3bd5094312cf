#include "vector_report.h"

#include <stdio.h>

#include "harness.h"

enum { FAILURES_SHOWN = 10 };

typedef struct {
    size_t passed, failed, skipped;
} tally;

typedef struct {
    char text[200];
    size_t cases;
} note;

int full_report;
static char file[4096];
static tally in_file, in_all;
static note notes[40];
static size_t note_count;

static void end_file(void)
{
    if (file[0] == 0)
        return;
    if (in_file.passed + in_file.failed + in_file.skipped + note_count == 0)
        count_failure("", "it holds no case");
    if (full_report) {
        printf("%s: %zu passed, %zu failed, %zu skipped\n", file, in_file.passed, in_file.failed, in_file.skipped);
        for (const note *n = notes; n < notes + note_count; n++)
            printf("    %.0zu%s%s\n", n->cases, n->cases > 0 ? " " : "", n->text); /* %.0zu prints no 0 */
    } else if (in_file.passed > 0 && in_file.failed == 0) {
        printf("ok %s, %zu cases\n", file, in_file.passed);
    }
    in_all.passed += in_file.passed;
    in_all.failed += in_file.failed;
    in_all.skipped += in_file.skipped;
}

void begin_file(const char *name)
{
    end_file();
    snprintf(file, sizeof file, "%s", name);
    in_file = (tally){0};
    note_count = 0;
}

static void add_note(size_t cases, const char *verb, const char *why)
{
    note wanted = {"", 0}, *n = notes;
    snprintf(wanted.text, sizeof wanted.text, "%s%s", verb, why);
    while (n < notes + note_count && strcmp(n->text, wanted.text) != 0)
        n++;
    if (n == notes + COUNT(notes))
        snprintf((--n)->text, sizeof n->text, "skipped for other reasons");
    else if (n == notes + note_count)
        notes[note_count++] = wanted;
    n->cases += cases;
}

void count_pass(void)
{
    in_file.passed++;
}

void count_failure(const char *place, const char *why)
{
    if (in_file.failed++ < FAILURES_SHOWN)
        printf("FAIL %s%s: %s\n", file, place, why);
    else
        add_note(1, "more failed", "");
}

void count_skips(size_t cases, const char *why)
{
    in_file.skipped += cases;
    add_note(cases, "skipped: ", why);
}

void remark(const char *what)
{
    add_note(1, what, "");
}

int end_report(void)
{
    end_file();
    if (full_report) {
        printf("in all: %zu passed, %zu failed, %zu skipped, on", in_all.passed, in_all.failed, in_all.skipped);
        for (const char *backend = NULL; (backend = next_backend(backend));)
            printf(" %s", backend);
        putchar('\n');
    } else if (in_all.passed + in_all.failed == 0) {
        puts("FAIL no case ran");
        return 1;
    }
    return in_all.failed > 0;
}
