/* Linked into signfile with --wrap, to make one of its system calls go wrong. MISHAP is a word and the call's number:
 *
 *     kill N    SIGKILL before the call
 *     power N   the same, and what was written to the key since its last fsync is undone
 *     tear N    the same, but those bytes become rubbish
 *     error N   the call fails with EIO
 *     slow 0    every call waits, so that two programs overlap
 */
#define _DEFAULT_SOURCE
#define _FILE_OFFSET_BITS 64
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names */
ssize_t __real_read(int fd, void *buffer, size_t len), __real_write(int fd, const void *buffer, size_t len);
int __real_flock(int fd, int how), __real_close(int fd), __real_rename(const char *, const char *);

static int key_fd = -1;
static size_t unsynced;
static struct {
    off_t at;
    size_t len;
    char before[64];
} writes[8];

static int is(const char *mishap, const char *word)
{
    return strncmp(mishap, word, strlen(word)) == 0;
}

/* Whether this call is to fail. */
static int goes_wrong(void)
{
    static long calls;
    const char *mishap = getenv("MISHAP");
    if (mishap != NULL && is(mishap, "slow"))
        usleep(2000);
    if (mishap == NULL || ++calls != strtol(strchr(mishap, ' '), NULL, 10))
        return 0;
    while ((is(mishap, "power") || is(mishap, "tear")) && unsynced-- > 0) {
        if (is(mishap, "tear"))
            memset(writes[unsynced].before, 0x5a, sizeof writes->before);
        if (pwrite(key_fd, writes[unsynced].before, writes[unsynced].len, writes[unsynced].at) < 0)
            abort();
    }
    if (!is(mishap, "error"))
        raise(SIGKILL);
    errno = EIO;
    return 1;
}

ssize_t __wrap_write(int fd, const void *buffer, size_t len)
{
    if (goes_wrong())
        return -1;
    if (fd == key_fd) {
        writes[unsynced].at = lseek(fd, 0, SEEK_CUR);
        writes[unsynced].len = len;
        if (len > sizeof writes->before || pread(fd, writes[unsynced].before, len, writes[unsynced].at) < 0)
            abort();
        unsynced++;
    }
    return __real_write(fd, buffer, len);
}

int __wrap_fsync(int fd)
{
    if (goes_wrong())
        return -1;
    if (fd == key_fd)
        unsynced = 0;
    return 0; /* this file decides what is durable, and the real call would only take time */
}

int __wrap_flock(int fd, int how)
{
    key_fd = fd;
    return goes_wrong() ? -1 : __real_flock(fd, how);
}

ssize_t __wrap_read(int fd, void *buffer, size_t len) { return goes_wrong() ? -1 : __real_read(fd, buffer, len); }
int __wrap_close(int fd) { return goes_wrong() ? -1 : __real_close(fd); }
int __wrap_rename(const char *from, const char *to) { return goes_wrong() ? -1 : __real_rename(from, to); }
/* NOLINTEND(*-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
