/* One line of a file of vectors. */
#ifndef VECTOR_LINES_H
#define VECTOR_LINES_H

#include "vector_sets.h"

/* Drops the comment and the leading blanks, in place. The other two take what it leaves. */
char *without_comment(char *line);

int begins_with_a_field(const vector_set *set, const char *line);

/* NULL, or what is wrong. The bytes of the fields last until free_buffers. */
const char *read_case(field fields[MOST_FIELDS], const vector_set *set, const char *line);

#endif
