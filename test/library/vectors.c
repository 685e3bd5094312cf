/* Runs files of reference vectors on each back end. docs/testing.md has the format.
 *
 *     vectors [--best | --long] FILE.txt...
 *
 * --best runs only the best back end. So does --long, which adds the cases that take minutes.
 */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "vector_sets.h"

int with_long_cases;
const char long_case[] = "left for make soak";
static char complaint[200];

#define COMPLAIN(...) (snprintf(complaint, sizeof complaint, __VA_ARGS__), complaint)

static int hex_digit(char c)
{
    return c <= '9' ? c - '0' : c - 'a' + 10;
}

static const char *read_field(field *f, const field_form *form, const char *text, size_t len)
{
    if (form->rule[0] == '<') {
        errno = 0;
        f->number = strtoull(text, NULL, 10);
        if (len == 0 || strspn(text, "0123456789") != len || errno || f->number > strtoull(form->rule + 2, NULL, 10))
            return COMPLAIN("malformed: %s must be a decimal number %s", form->name, form->rule);
        return NULL;
    }
    if (len % 2 != 0 || strspn(text, "0123456789abcdef") != len)
        return COMPLAIN("malformed: %s must be whole bytes in lower-case hex", form->name);
    f->len = len / 2;
    if (form->rule[0] != 0 && f->len != strtoul(form->rule, NULL, 10))
        return COMPLAIN("malformed: %s must have %s bytes, not %zu", form->name, form->rule, f->len);
    f->bytes = zero_bytes(f->len);
    for (size_t i = 0; i < f->len; i++)
        f->bytes[i] = (uint8_t)(16 * hex_digit(text[2 * i]) + hex_digit(text[2 * i + 1]));
    return NULL;
}

static const char *run_line(const vector_set *set, const char *line, const char *end)
{
    field fields[MOST_FIELDS] = {{0}};
    for (size_t i = 0; i < MOST_FIELDS && set->forms[i].name != NULL; i++) {
        const char *name = set->forms[i].name;
        if ((i > 0 && *line++ != ' ') || strncmp(line, name, strlen(name)) != 0 || line[strlen(name)] != '=')
            return COMPLAIN("malformed: field %zu must be %s=", i + 1, name);
        line += strlen(name) + 1;
        size_t len = strcspn(line, " ");
        if (read_field(&fields[i], &set->forms[i], line, len) != NULL)
            return complaint;
        line += len;
    }
    if (line != end)
        return "malformed: there is more after the last field";
    for (const char *backend = NULL; (backend = next_backend(backend));) {
        const char *wrong = set->check(fields, set->variant);
        if (wrong != NULL)
            return wrong == long_case ? wrong : COMPLAIN("%s (%s)", wrong, backend);
    }
    return NULL;
}

static int run_file(const vector_set *set, const char *path)
{
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t room = 0, cases = 0, left = 0, failures = 0;
    ssize_t len;
    if (file == NULL) {
        printf("FAIL %s: %s\n", path, strerror(errno));
        return 1;
    }
    for (size_t number = 1; (len = getline(&line, &room, file)) >= 0; number++) {
        while (len > 0 && (line[len - 1] == '\n' || line[len - 1] == '\r'))
            line[--len] = 0;
        if (len == 0 || line[0] == '#')
            continue;
        const char *wrong = run_line(set, line, line + len);
        if (wrong == long_case)
            printf("%s:%zu: %s\n", path, number, wrong);
        else if (wrong != NULL && failures++ < 10)
            printf("FAIL %s:%zu: %s\n", path, number, wrong);
        cases += wrong != long_case;
        left += wrong == long_case;
        free_buffers();
    }
    if (ferror(file) || cases + left == 0) {
        printf("FAIL %s: %s\n", path, ferror(file) ? strerror(errno) : "it holds no case");
        failures++;
    } else if (failures == 0 && cases > 0) {
        printf("ok %s, %zu cases\n", path, cases);
    }
    free(line);
    fclose(file);
    return failures > 0;
}

int main(int argc, char **argv)
{
    int failed = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    with_long_cases = argc > 1 && strcmp(argv[1], "--long") == 0;
    best_only = with_long_cases || (argc > 1 && strcmp(argv[1], "--best") == 0);
    for (int i = 1 + best_only; i < argc; i++) {
        const char *slash = strrchr(argv[i], '/'), *file_name = slash != NULL ? slash + 1 : argv[i];
        char name[100];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(file_name, "."), file_name);
        const vector_set *set = find_vector_set(name);
        if (set != NULL)
            failed |= run_file(set, argv[i]);
        else
            printf("unused %s\n", name);
    }
    return failed;
}
