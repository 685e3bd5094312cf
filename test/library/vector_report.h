/* Counts the cases of each file of vectors, and says what became of them. */
#ifndef VECTOR_REPORT_H
#define VECTOR_REPORT_H

#include <stddef.h>

/* Whether a person reads the report, who is told of every file. Otherwise a good file is one test, for test/step. */
extern int full_report;

/* Each case belongs to the file that was last begun. A place is ":12", ": test 7" or "", and follows the file's name. */
void begin_file(const char *name);
void count_pass(void);
void count_failure(const char *place, const char *why);
void count_skips(size_t cases, const char *why);
void remark(const char *what); /* of a case that is counted too */

/* The program's exit status. After a full report, it is for test/run to see that some target has run a case. */
int end_report(void);

#endif
