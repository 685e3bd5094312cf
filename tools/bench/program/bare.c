/* --kernels: tests bare kernels against their twins, and enters them for timing. */
#define _GNU_SOURCE
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report.h"

static bool agrees_with_twin(const struct kernel *kernel, size_t size)
{
    static uint8_t expected[KERNEL_BUFFERS][KERNEL_ROOM];
    static struct job job, twin;

    job.len = twin.len = size;
    kernel->prepare_twin(&twin);
    kernel->call_twin(&twin);
    for (size_t i = 0; i < KERNEL_BUFFERS; i++)
        if (kernel->compared >> i & 1)
            memcpy(expected[i], kernel_buffers[i], KERNEL_ROOM);
    kernel->prepare(&job);
    kernel->call(&job);
    for (size_t i = 0; i < KERNEL_BUFFERS; i++)
        if (kernel->compared >> i & 1 && memcmp(expected[i], kernel_buffers[i], KERNEL_ROOM) != 0)
            return false;
    return job.status == twin.status;
}

static enum standing try_out(const struct kernel *kernel, const size_t *sizes, size_t count)
{
    static const size_t more_sizes[] = {0, 1, 2, 4, 15, 16, 32, 63, 64, 65, 255, 1000};
    static struct job job;

    for (size_t i = 0; i < count + COUNT(more_sizes); i++, kernel_seed++) {
        job.len = i < count ? sizes[i] : more_sizes[i - count];
        if (!kernel->allows(job.len))
            continue;
        if (kernel->has_twin() && !agrees_with_twin(kernel, job.len))
            return WRONG;
        if (!kernel->has_twin()) {
            kernel->prepare(&job);
            kernel->call(&job);
        }
    }
    return kernel->has_twin() ? TESTED : UNTESTED;
}

/* In a process of its own, since a new kernel may crash, and this CPU may lack one of its instructions. */
static enum standing standing_of(const struct kernel *kernel, const size_t *sizes, size_t count)
{
    int status;

    if (!kernel->allows)
        return NO_CONTRACT;
    (void)fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        _exit((int)try_out(kernel, sizes, count));
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("qkern-bench: testing a kernel");
        exit(2);
    }
    return WIFEXITED(status) ? (enum standing)WEXITSTATUS(status) : WTERMSIG(status) == SIGILL ? CANNOT_RUN : WRONG;
}

const char *const standings[] = {
    [TESTED] = "tested",           [UNTESTED] = "untested",          [WRONG] = "WRONG",
    [CANNOT_RUN] = "not for this CPU", [NO_CONTRACT] = "no contract", [NOT_ALLOWED] = "size not allowed",
};

static bool is_wanted(const struct options *options, const struct kernel *kernel)
{
    for (size_t i = 0; i < options->pattern_count; i++)
        if (fnmatch(options->patterns[i], kernel->name, 0) == 0)
            return true;
    return options->pattern_count == 0;
}

void list_kernels(const struct options *options)
{
    for (const struct kernel *kernel = kernels; kernel->name; kernel++)
        if (is_wanted(options, kernel))
            puts(kernel->name);
}

void take_kernels(struct report *report)
{
    const struct options *const options = &report->options;
    size_t most = 0;

    while (kernels[most].name)
        most++;
    most *= options->length_count + 1;
    report->bare = allocate(most, sizeof *report->bare);
    report->races = allocate(most + 1, sizeof *report->races);
    for (const struct kernel *kernel = kernels; kernel->name; kernel++) {
        if (!is_wanted(options, kernel))
            continue;
        const bool sized = options->lengths && kernel->allows && kernel->size_name[0];
        const size_t *const sizes = sized ? options->lengths : &kernel->usual_size;
        const size_t count = sized ? options->length_count : 1;
        const enum standing standing = standing_of(kernel, sizes, count);

        report->passed += standing == TESTED;
        report->wrong_kernels += standing == WRONG;
        for (size_t i = 0; i < count; i++) {
            struct bare *const row = &report->bare[report->bare_count++];

            *row = (struct bare){kernel, sizes[i], standing, .runner = {.call = kernel->call}};
            if (standing <= UNTESTED && !kernel->allows(sizes[i]))
                row->standing = NOT_ALLOWED;
            if (row->standing <= UNTESTED)
                report->races[report->race_count++] = (struct race){NULL, sizes[i], 0, &row->runner, 1, kernel->prepare};
        }
    }
}
