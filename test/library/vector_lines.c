/* Reads one line of our format, however it was typed: fields in any order, names and hex in any case, with or without
 * 0x, and any blanks around them. What could mean two things is refused, with the cause. */
#define _POSIX_C_SOURCE 200809L
#include "vector_lines.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define BLANKS " \t\f\v,;\x1a"
#define HEX_DIGITS "0123456789abcdefABCDEF"

static char complaint[300];

#define COMPLAIN(...) (snprintf(complaint, sizeof complaint, "malformed: " __VA_ARGS__), complaint)

/* Of a word that a message quotes. */
static int shown(size_t len)
{
    return len < 20 ? (int)len : 20;
}

char *without_comment(char *line)
{
    /* Byte order marks, and the spaces that come with text from a web page. */
    static const char *const invisible[] = {"\xef\xbb\xbf", "\xc2\xa0", "\xe2\x80\x8b", "\xe2\x80\xaf"};
    line[strcspn(line, "#")] = 0;
    for (size_t i = 0; i < COUNT(invisible); i++)
        for (char *at = line; (at = strstr(at, invisible[i])) != NULL;)
            memset(at, ' ', strlen(invisible[i]));
    return line + strspn(line, BLANKS);
}

static size_t word_length(const char *word)
{
    return strcspn(word, BLANKS "=");
}

static const char *next_word(const char *word)
{
    word += word_length(word);
    return word + strspn(word, BLANKS);
}

static int is_name(const char *word)
{
    return *next_word(word) == '=';
}

static int has_0x(const char *word)
{
    return strncasecmp(word, "0x", 2) == 0;
}

static size_t field_count(const vector_set *set)
{
    size_t count = 0;
    while (count < MOST_FIELDS && set->forms[count].name != NULL)
        count++;
    return count;
}

static const field_form *form_named(const vector_set *set, const char *word)
{
    size_t len = word_length(word);
    for (const field_form *form = set->forms; form < set->forms + field_count(set); form++)
        if (strlen(form->name) == len && strncasecmp(form->name, word, len) == 0)
            return form;
    return NULL;
}

int begins_with_a_field(const vector_set *set, const char *line)
{
    return is_name(line) && form_named(set, line) != NULL;
}

static const char *field_names(const vector_set *set)
{
    static char names[100];
    size_t used = 0;
    for (size_t i = 0; i < field_count(set); i++)
        used += (size_t)snprintf(names + used, sizeof names - used, " %s", set->forms[i].name);
    return names;
}

static const char *read_number(field *f, const field_form *form, const char *word, const char *end)
{
    int is_hex = has_0x(word);
    const char *digits = is_hex ? word + 2 : word;
    size_t len = strspn(digits, is_hex ? HEX_DIGITS : "0123456789");
    errno = 0;
    f->number = strtoull(digits, NULL, is_hex ? 16 : 10);
    if (word == end || len == 0 || len != word_length(digits) || next_word(word) != end || errno != 0 ||
        f->number > strtoull(form->rule + 2, NULL, 10))
        return COMPLAIN("%s must be one number %s, in decimal or with 0x", form->name, form->rule);
    return NULL;
}

static int hex_digit(char c)
{
    return c <= '9' ? c - '0' : tolower(c) - 'a' + 10;
}

/* The bytes may come in groups, as a standard prints them. */
static const char *read_bytes(field *f, const field_form *form, const char *at, const char *end)
{
    uint8_t *bytes = zero_bytes((size_t)(end - at) / 2);
    for (; at < end; at += strspn(at, BLANKS ":")) {
        at += has_0x(at) ? 2 : 0;
        size_t digits = strspn(at, HEX_DIGITS), len = strcspn(at, BLANKS ":");
        if (digits < len)
            return COMPLAIN("%s must be hex, but has '%.*s'", form->name, shown(len - digits), at + digits);
        if (digits % 2 != 0)
            return COMPLAIN("%s must be whole bytes, but has an odd number of hex digits", form->name);
        for (; digits > 0; digits -= 2, at += 2)
            bytes[f->len++] = (uint8_t)(16 * hex_digit(at[0]) + hex_digit(at[1]));
    }
    if (form->rule[0] != 0 && f->len != strtoul(form->rule, NULL, 10))
        return COMPLAIN("%s must have %s bytes, not %zu", form->name, form->rule, f->len);
    f->bytes = copy_of(bytes, f->len); /* of the exact size, for the sanitizers */
    return NULL;
}

const char *read_case(field fields[MOST_FIELDS], const vector_set *set, const char *line)
{
    int given[MOST_FIELDS] = {0};
    memset(fields, 0, MOST_FIELDS * sizeof *fields);
    if (!is_name(line))
        return COMPLAIN("'%.*s' begins neither NAME=VALUE nor a comment, which takes a #", shown(strlen(line)), line);
    while (*line != 0) {
        const field_form *form = form_named(set, line);
        if (form == NULL)
            return COMPLAIN("'%.*s' is no field of the set %s, which has:%s", shown(word_length(line)), line, set->name,
                            field_names(set));
        if (given[form - set->forms]++)
            return COMPLAIN("%s is given twice; a line holds one case", form->name);
        const char *value = next_word(line) + 1;
        value += strspn(value, BLANKS);
        for (line = value; *line != 0 && !is_name(line);)
            line = next_word(line);
        if ((form->rule[0] == '<' ? read_number : read_bytes)(&fields[form - set->forms], form, value, line) != NULL)
            return complaint;
    }
    for (size_t i = 0; i < field_count(set); i++)
        if (!given[i])
            return COMPLAIN("%s is missing; a case of the set %s is one line with:%s", set->forms[i].name, set->name,
                            field_names(set));
    return NULL;
}
