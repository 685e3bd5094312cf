/* MinGW lacks the getline of POSIX, which the reader of vectors uses. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

static inline ssize_t getline(char **line, size_t *room, FILE *file)
{
    if (*line == NULL)
        *line = malloc(*room = 1 << 22);
    return *line != NULL && fgets(*line, (int)*room, file) != NULL ? (ssize_t)strlen(*line) : -1;
}
