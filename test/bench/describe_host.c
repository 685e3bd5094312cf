/* describe_host CPUINFO: what an ARM build of the benchmark makes of that file. */
#include "program/host.h"

int main(int argc, char **argv)
{
    FILE *const cpuinfo = argc == 2 ? fopen(argv[1], "r") : NULL;
    const struct host host = host_describe(cpuinfo, true);

    printf("%s%s", host.cpu, host.emulated ? " [emulated]" : "");
    return cpuinfo && fclose(cpuinfo) != 0;
}
