#define _DEFAULT_SOURCE
#define _FILE_OFFSET_BITS 64
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *output_path;
static char folder[PATH_MAX], draft_path[PATH_MAX];
static volatile sig_atomic_t draft = -1;

void fail(const char *subject, const char *format, ...)
{
    va_list arguments;
    if (draft >= 0)
        unlink(draft_path);
    va_start(arguments, format);
    fprintf(stderr, "%s: %s: ", program_name, subject);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

static void fail_output(int error)
{
    fail(output_path, "%s", error == EEXIST ? "exists already, and is left as it is" : strerror(error));
}

input open_input(const char *path)
{
    input in = {STDIN_FILENO, "standard input"};
    if (strcmp(path, "-") != 0)
        in = (input){open(path, O_RDONLY), path};
    if (in.fd < 0 || fcntl(in.fd, F_GETFD) < 0) /* a closed standard input would come to mean the next file opened */
        fail(in.path, "%s", strerror(errno));
    return in;
}

size_t read_up_to(input in, void *buffer, size_t len)
{
    size_t done = 0;
    while (done < len) {
        ssize_t got = read(in.fd, (char *)buffer + done, len - done);
        if (got < 0)
            fail(in.path, "%s", strerror(errno));
        if (got == 0)
            break;
        done += (size_t)got;
    }
    return done;
}

static void die_of_signal(int number)
{
    if (draft >= 0)
        unlink(draft_path);
    signal(number, SIG_DFL);
    raise(number);
}

/* SIG_BLOCK or SIG_UNBLOCK, around steps that an interruption must not part. */
static void mask_signals(int how)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(how, &all, NULL);
}

void begin_output(const char *path)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};
    const char *slash = strrchr(path, '/');
    int folder_len = slash == NULL ? 0 : (int)(slash + 1 - path);
    struct stat status;
    output_path = path;
    if (strcmp(path, "-") == 0 || path[0] == '\0')
        fail("the output", "needs a file name, since a pipe cannot take back what it was given");
    if (lstat(path, &status) == 0) /* only to say so early: finish_output makes sure */
        fail_output(EEXIST);
    if (errno != ENOENT)
        fail_output(errno);
    if (snprintf(draft_path, sizeof draft_path, "%.*s.%s.XXXXXX", folder_len, path, program_name) >= PATH_MAX)
        fail_output(ENAMETOOLONG);
    snprintf(folder, sizeof folder, "%.*s.", folder_len, path);

    mask_signals(SIG_BLOCK);
    signal(SIGXFSZ, SIG_IGN); /* write then reports it */
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (signal(fatal[i], SIG_IGN) != SIG_IGN) /* as under nohup */
            signal(fatal[i], die_of_signal);
    draft = mkstemp(draft_path);
    if (draft < 0)
        fail_output(errno);
    mask_signals(SIG_UNBLOCK);
}

void write_output(const void *buffer, size_t len)
{
    for (size_t done = 0; done < len;) {
        ssize_t put = write(draft, (const char *)buffer + done, len - done);
        if (put < 0)
            fail_output(errno);
        done += (size_t)put;
    }
}

/* rename would replace a file that has appeared meanwhile, so the name is claimed first. Unlike link, that works on
 * every file system. */
void finish_output(void)
{
    if (fsync(draft) != 0 || close(draft) != 0)
        fail_output(errno);
    mask_signals(SIG_BLOCK);
    int claim = open(output_path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (claim < 0)
        fail_output(errno);
    close(claim);
    if (rename(draft_path, output_path) != 0) {
        int error = errno;
        unlink(output_path);
        fail_output(error);
    }
    /* The user may delete the original next, so the new name should reach the disk, where the folder allows it. */
    int parent = open(folder, O_RDONLY);
    if (parent >= 0) {
        fsync(parent);
        close(parent);
    }
}
