/* Runs a call on a stack of the test's own, to see what it leaves there. The includer defines _GNU_SOURCE. */
#ifndef STACKS_H
#define STACKS_H

#include <ucontext.h>

#include "harness.h"

enum { UNTOUCHED = 0xa5, SPILLS = 16 }; /* bytes of single words that C cannot reach */

static uint8_t stack[65536];

/* Returns the bytes of stack that were used. */
static inline size_t run_on_stack(void (*call)(void))
{
    static ucontext_t caller, callee;
    memset(stack, UNTOUCHED, sizeof stack);
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, call, 0);
    swapcontext(&caller, &callee);
    size_t depth = sizeof stack;
    while (depth > 0 && stack[sizeof stack - depth] == UNTOUCHED)
        depth--;
    return depth;
}

static inline size_t bytes_that_differ_from(const uint8_t *earlier_stack)
{
    size_t count = 0;
    for (size_t i = 0; i < sizeof stack; i++)
        count += stack[i] != earlier_stack[i];
    return count;
}

#endif
