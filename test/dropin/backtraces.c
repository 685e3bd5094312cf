/* Gives each kernel in KERNELS pointers that lead nowhere. From the fault, the C library must find the way up. */
#define _GNU_SOURCE
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>

typedef void kernel(int, int, int, int, int, int, int, int);

static sigjmp_buf resume;
static uintptr_t wanted;

static void walk_up(int signal)
{
    void *frames[16];
    int found = 0;
    for (int count = backtrace(frames, 16); count-- > 0;)
        found |= ((uintptr_t)frames[count] | 1) == (wanted | 1);
    siglongjmp(resume, found ? 1 : signal);
}

__attribute__((noinline)) static const char *crash(kernel *function)
{
    enum { BAD = 1024 }; /* also a length that every kernel takes */
    wanted = (uintptr_t)__builtin_return_address(0);
    function(BAD, BAD, BAD, BAD, BAD, BAD, BAD, BAD);
    return "returned";
}

static void check(const char *name, kernel *function)
{
    int outcome = sigsetjmp(resume, 1);
    printf("%s %s\n", outcome == 0 ? crash(function) : outcome == 1 ? "ok" : "lost", name);
}

int main(void)
{
    struct sigaction action = {.sa_handler = walk_up};
    sigaction(SIGSEGV, &action, NULL);
#define CHECK(name) { extern kernel name; check(#name, name); } /* NOLINT(bugprone-macro-parentheses) */
#ifdef KERNELS
    KERNELS
#endif
    (void)check;
    return 0;
}
