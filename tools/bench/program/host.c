#include "host.h"

#include <stdlib.h>
#include <string.h>

#define ARM_LIMITED 0x41

static const struct {
    unsigned long part;
    const char *name;
    const char *model; /* the nearest that there is */
} arm_cores[] = {
    {0xc05, "Cortex-A5", ""},     {0xc07, "Cortex-A7", ""},     {0xc08, "Cortex-A8", "a8"},
    {0xc09, "Cortex-A9", ""},     {0xc0e, "Cortex-A17", ""},    {0xc0f, "Cortex-A15", ""},
    {0xd03, "Cortex-A53", "a53"}, {0xd05, "Cortex-A55", "a53"}, {0xd07, "Cortex-A57", "a72"},
    {0xd08, "Cortex-A72", "a72"}, {0xd0b, "Cortex-A76", "n1"},  {0xd0c, "Neoverse N1", "n1"},
};

/* The first value under `key`, or "". */
static const char *field(FILE *cpuinfo, const char *key, char value[64])
{
    char line[4096];

    value[0] = '\0';
    if (!cpuinfo || fseek(cpuinfo, 0, SEEK_SET) != 0)
        return value;
    while (fgets(line, sizeof line, cpuinfo))
        if (strncmp(line, key, strlen(key)) == 0 && sscanf(line + strlen(key), " : %63[^\n]", value) == 1)
            break;
    return value;
}

static unsigned long number(FILE *cpuinfo, const char *key)
{
    char value[64];

    return strtoul(field(cpuinfo, key, value), NULL, 0);
}

static void describe_arm(struct host *host, FILE *cpuinfo)
{
    const unsigned long implementer = number(cpuinfo, "CPU implementer"), part = number(cpuinfo, "CPU part");
    char core[64], board[64];

    (void)snprintf(core, sizeof core, "ARM core 0x%lx of maker 0x%lx", part, implementer);
    for (size_t i = 0; i < sizeof arm_cores / sizeof *arm_cores; i++) {
        if (implementer == ARM_LIMITED && arm_cores[i].part == part) {
            (void)snprintf(core, sizeof core, "%s", arm_cores[i].name);
            host->model = arm_cores[i].model;
        }
    }
    field(cpuinfo, "Hardware", board);
    host->emulated = strstr(board, "QEMU") != NULL;
    (void)snprintf(host->cpu, sizeof host->cpu, "%s r%lup%lu%s%s", core, number(cpuinfo, "CPU variant"),
                   number(cpuinfo, "CPU revision"), *board ? ", " : "", board);
}

struct host host_describe(FILE *cpuinfo, bool arm_program)
{
    struct host host = {.cpu = "unknown", .model = ""};
    char name[64], family[64];

    if (number(cpuinfo, "CPU implementer")) {
        describe_arm(&host, cpuinfo);
    } else if (*field(cpuinfo, "model name", name)) {
        host.emulated = arm_program || strstr(name, "QEMU");
        if (arm_program)
            (void)snprintf(host.cpu, sizeof host.cpu, "an ARM emulator on %s", name);
        else if (*field(cpuinfo, "cpu family", family))
            (void)snprintf(host.cpu, sizeof host.cpu, "%s (family %s, model %lu)", name, family,
                           number(cpuinfo, "model"));
        else
            (void)snprintf(host.cpu, sizeof host.cpu, "%s", name);
    }
    return host;
}

struct host host_find(void)
{
    FILE *const cpuinfo = fopen("/proc/cpuinfo", "r");
#if defined(__arm__) || defined(__aarch64__)
    struct host host = host_describe(cpuinfo, true);
#else
    struct host host = host_describe(cpuinfo, false);
#endif

#ifdef __x86_64__
    host.avx512 = __builtin_cpu_supports("avx512f");
#endif
    if (cpuinfo)
        (void)fclose(cpuinfo);
    return host;
}
