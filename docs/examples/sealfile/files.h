/* Reading files, and writing one that appears whole or not at all. Any failure ends the program, with a message. */
#ifndef FILES_H
#define FILES_H

#include <stddef.h>

typedef struct {
    int fd;
    const char *path;
} input;

extern const char program_name[]; /* each command defines it */

/* Prints "PROGRAM: SUBJECT: message", removes the unfinished output and exits with status 1. */
void fail(const char *subject, const char *format, ...) __attribute__((noreturn, format(printf, 2, 3)));

input open_input(const char *path); /* "-" is standard input */

/* Returns less than len only at the end of the file. */
size_t read_up_to(input in, void *buffer, size_t len);

/* The output grows in a hidden draft, which only its owner can read, and gets its name from finish_output. */
void begin_output(const char *path);
void write_output(const void *buffer, size_t len);
void finish_output(void);

#endif
