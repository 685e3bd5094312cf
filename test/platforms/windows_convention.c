/* Calls each kernel as Windows does. The preserved registers must come back at every length, and Windows' unwinder
 * must recover them from each instruction that a call reaches in its first steps. */
#ifdef _WIN32
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "test/kernels/checks.h"

enum { TRAP_FLAG = 0x100, STEPS = 1500, LONGEST = 2200 };

struct state {
    uint64_t core[8];
    M128A vectors[10];
} before, after;
uint64_t stack_before, stack_after;
void stub_call(void (*function)(void), const uint64_t *arguments, size_t shift, uint64_t flags);
extern const char stub_return[];

static _Alignas(64) uint8_t buffers[MAX_PARAMETERS][MAX_BYTES];
static int steps_left;
static uint64_t lost_at;

void fail(const char *format, ...)
{
    printf("FAIL %s\n", format);
    ExitProcess(1);
}

static int unwinds(CONTEXT c)
{
    for (int depth = 0; depth < 8 && c.Rip != (DWORD64)stub_return; depth++) {
        DWORD64 base, frame;
        void *data;
        RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(c.Rip, &base, NULL);
        if (entry == NULL)
            return 0;
        RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, c.Rip, entry, &c, &data, &frame, NULL);
    }
    struct state found = {{c.Rbx, c.Rbp, c.Rsi, c.Rdi, c.R12, c.R13, c.R14, c.R15}, {{0}}};
    memcpy(found.vectors, &c.FltSave.XmmRegisters[6], sizeof found.vectors);
    return c.Rip == (DWORD64)stub_return && c.Rsp == stack_before && memcmp(&found, &before, sizeof found) == 0;
}

static LONG CALLBACK at_each_step(EXCEPTION_POINTERS *exception)
{
    CONTEXT *context = exception->ContextRecord;
    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP) {
        printf("FAIL exception %lx\n", exception->ExceptionRecord->ExceptionCode);
        ExitProcess(1);
    }
    context->EFlags &= ~(DWORD)TRAP_FLAG;
    if (!unwinds(*context))
        lost_at = context->Rip;
    else if (context->Rip != (DWORD64)stub_return && --steps_left > 0)
        context->EFlags |= TRAP_FLAG;
    return EXCEPTION_CONTINUE_EXECUTION;
}

static int is_allowed(const struct kernel *kernel, const uint64_t *arguments)
{
    uint64_t bytes[MAX_PARAMETERS];
    for (const struct requirement *each = kernel->requirements; each->text != NULL; each++)
        if (!each->holds(arguments))
            return 0;
    kernel->measure(arguments, bytes);
    EACH_PARAMETER(i, kernel)
        if (bytes[i] > MAX_BYTES)
            return 0;
    return 1;
}

/* As many lengths as the contract allows are len, and the other integers are small. */
static int choose(const struct kernel *kernel, uint64_t len, uint64_t *arguments)
{
    for (unsigned small = 0; small < 1U << kernel->count; small++) {
        for (uint64_t number = 8; number > 0; number /= 2) {
            EACH_PARAMETER(i, kernel) {
                int is_length = kernel->lengths >> i & ~(small >> i) & 1;
                arguments[i] = kernel->parameters[i].access != INTEGER ? (uint64_t)buffers[i] : is_length ? len : number;
            }
            if (is_allowed(kernel, arguments))
                return 1;
        }
    }
    return 0;
}

static const char *fault_of(const struct kernel *kernel)
{
    int calls = 0;
    memset(buffers, 0, sizeof buffers);
    for (uint64_t len = 0; len <= (kernel->lengths ? LONGEST : 3); len += len < 130 ? 1 : 61) {
        uint64_t arguments[MAX_PARAMETERS] = {0};
        if (!choose(kernel, len, arguments))
            continue;
        steps_left = STEPS;
        stub_call(kernel->address, arguments, 16 * (len % 4), calls++ == 0 || len == 313 ? TRAP_FLAG : 0);
        if (memcmp(&before, &after, sizeof before) != 0 || stack_after != stack_before)
            return "changes a preserved register";
        if (lost_at != 0)
            return "cannot be unwound";
    }
    return calls > 0 ? NULL : "takes no arguments that were tried";
}

int main(int count, char **only)
{
    int failed = 0;
    setvbuf(stdout, NULL, _IONBF, 0);
    AddVectoredExceptionHandler(1, at_each_step);
    for (size_t i = 0; i < sizeof before; i++)
        ((uint8_t *)&before)[i] = (uint8_t)(i + 17);
    for (const struct kernel *const *kernel = kernels; *kernel != NULL; kernel++) {
        if ((count > 1 && strcmp(only[1], (*kernel)->name) != 0) || missing_feature((*kernel)->features))
            continue;
        lost_at = 0;
        const char *fault = fault_of(*kernel);
        printf("%s %s %s\n", fault ? "FAIL" : "ok", (*kernel)->name, fault ? fault : "");
        failed |= fault != NULL;
    }
    return failed;
}
#endif
