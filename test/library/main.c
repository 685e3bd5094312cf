/* Runs the tests of the public interface on each back end.
 *
 *     api [BACKEND]            also check that the library, left to itself, chooses BACKEND
 *     api BACKEND FEATURES     check its choice, and nothing else
 *     api --best               test only its choice
 */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "glue/core/backend.h"
#include "harness.h"

static struct {
    const char *name;
    void (*run)(void);
} tests[200];
static size_t test_count;
static jmp_buf test_end;
static char subject[100], reason[400];

void enter_test(const char *name, void (*test)(void))
{
    if (test_count == COUNT(tests)) {
        fputs("main.c has no room for more tests\n", stderr);
        exit(1);
    }
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void about(const char *function, size_t len)
{
    snprintf(subject, sizeof subject, " (%s, %zu bytes)", function, len);
}

void fail(const char *file, int line, const char *condition)
{
    snprintf(reason, sizeof reason, ": %s:%d: %s%s", file, line, condition, subject);
    longjmp(test_end, 1);
}

static int passes(void (*test)(void))
{
    subject[0] = reason[0] = 0;
    seed_random(1);
    if (setjmp(test_end) != 0)
        return 0;
    test();
    return 1;
}

int main(int argc, char **argv)
{
    int failed = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    best_only = argc == 2 && strcmp(argv[1], "--best") == 0;
    if (argc > 1 && !best_only) {
        failed = strcmp(qk_backend(), argv[1]) != 0;
        printf("%s the back end should be %s, and is %s\n", failed ? "FAIL" : "ok", argv[1], qk_backend());
    }
    if (argc > 2) {
        failed |= strcmp(qk_features(), argv[2]) != 0;
        printf("%s the features should be %s, and are %s\n", failed ? "FAIL" : "ok", argv[2], qk_features());
        return failed;
    }
    const char *by_itself = qk_features();
    if (qk_force_backend(qk_level(0)) != 0 || strcmp(qk_features(), by_itself) != 0)
        failed = printf("FAIL the first level is not the library's own choice, %s\n", by_itself) > 0;
    for (const char *backend = NULL; (backend = next_backend(backend));) {
        for (size_t i = 0; i < test_count; i++) {
            qk_force_backend(backend); /* a test may have changed it */
            int passed = passes(tests[i].run);
            printf("%s %s, %s%s\n", passed ? "ok" : "FAIL", tests[i].name, backend, reason);
            failed |= !passed;
            free_buffers();
        }
    }
    return failed;
}
