/* A busy second thread on the core that is being timed, as most servers have. */
#ifndef BENCH_NEIGHBOUR_H
#define BENCH_NEIGHBOUR_H

/* Ties this process to one CPU, and runs the portable ChaCha20 on another until this process ends. That is the core's
 * other thread, or the CPU with the number `cpu` unless that is NULL. Ends the program with status 2 if it cannot. */
void neighbour_start(const char *cpu);

#endif
