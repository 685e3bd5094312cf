#define _GNU_SOURCE
#include "neighbour.h"

#include "options.h"

#ifdef __linux__
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "glue/core/backend.h"

/* Another thread of the same core, or -1. Linux lists them as "0-1" or "0,8". */
static long sibling_of(long cpu)
{
    char path[80], list[80] = "", *rest;

    (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%ld/topology/thread_siblings_list", cpu);
    FILE *const file = fopen(path, "r");

    if (!file)
        return -1;
    const bool read = fgets(list, sizeof list, file) != NULL;
    const long first = strtol(list, &rest, 10);

    (void)fclose(file);
    if (!read || (*rest != '-' && *rest != ','))
        return -1;
    return first != cpu ? first : strtol(rest + 1, NULL, 10);
}

static bool move_to(long cpu)
{
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET((size_t)cpu, &one);
    return cpu >= 0 && sched_setaffinity(0, sizeof one, &one) == 0;
}

_Noreturn static void work_while_alive(pid_t parent)
{
    static uint8_t text[16384], key[32];

    qk_force_backend("ref");
    while (getppid() == parent)
        for (int i = 0; i < 100; i++)
            qk_chacha20_xor(text, text, sizeof text, key, 0, key);
    _exit(0);
}

void neighbour_start(const char *cpu)
{
    const pid_t parent = getpid();
    char *end = "";
    const long theirs = cpu ? strtol(cpu, &end, 10) : sibling_of(sched_getcpu());
    long ours = sibling_of(theirs);

    if (!cpu && theirs < 0)
        options_refuse("%s", "this system shows one thread a core; if CPU N shares a core with CPU 0, give --busy=N");
    if (ours < 0)
        ours = 0;
    if (*end || end == cpu || ours == theirs || !move_to(theirs))
        options_refuse("--busy wants the number of a second CPU that this process may use, not '%s'", cpu ? cpu : "");
    const pid_t child = fork();

    if (child == 0)
        work_while_alive(parent);
    if (child < 0 || !move_to(ours))
        options_refuse("%s", "--busy could not put two processes on the core");
}
#else
void neighbour_start(const char *cpu) { (void)cpu, options_refuse("%s", "--busy needs Linux"); }
#endif
