/* The system calls and signals that the C library and our tests use. Any other call answers ENOSYS. */
#include <asm/prctl.h>
#include <asm/signal.h>
#include <asm/stat.h>
#include <asm/unistd.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/mman.h>

#include "monitor.h"

#define FS_BASE 0xc0000100

enum {
    FIRST_DESCRIPTOR = 3,
    DESCRIPTORS = 16,
    REGULAR_FILE = 0100000,
    RETURN_FROM_HANDLER = 0x515,
    NANOSECONDS = 50, /* of an instruction: roughly what Bochs takes, and the same in each run */
};

/* A file of the job, or a temporary one, which can only be sized and mapped. */
static struct descriptor {
    int open;
    const struct file *file;
    uint64_t position, frames;
} descriptors[DESCRIPTORS];

static uint64_t handlers[65], signal_stack;

static int equal(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static int64_t open_file(const char *name, uint64_t flags)
{
    const struct file *file = job.files, *end = job.files + job.file_count;
    while (file < end && !equal(file->name, name))
        file++;
    if (!(flags & __O_TMPFILE) && (file == end || flags & O_ACCMODE))
        return file == end ? -ENOENT : -EROFS;
    for (int i = FIRST_DESCRIPTOR; i < DESCRIPTORS; i++)
        if (!descriptors[i].open) {
            descriptors[i] = (struct descriptor){.open = 1, .file = file < end ? file : 0};
            return i;
        }
    return -EMFILE;
}

static struct descriptor *find(uint64_t number)
{
    return (uint32_t)number < DESCRIPTORS && descriptors[(uint32_t)number].open ? &descriptors[(uint32_t)number] : 0;
}

static int64_t describe(const struct descriptor *descriptor, struct stat *status)
{
    clear(status, sizeof *status);
    status->st_mode = REGULAR_FILE | 0755;
    status->st_blksize = PAGE;
    if (descriptor->file) {
        status->st_ino = descriptor->file->sector;
        status->st_size = (long)descriptor->file->size;
    }
    return 0;
}

static int64_t map(uint64_t address, uint64_t bytes, uint64_t protection, uint64_t flags, uint64_t number,
                   uint64_t offset)
{
    const struct descriptor *descriptor = find(number);
    if (!(flags & MAP_FIXED))
        address = new_addresses(bytes);
    if (flags & MAP_ANONYMOUS) {
        map_zeros(address, bytes, protection);
    } else if (descriptor && descriptor->file) {
        map_zeros(address, bytes, PROT_WRITE);
        read_file(descriptor->file, offset, at(address), bytes);
        protect(address, bytes, protection);
    } else if (descriptor && descriptor->frames) {
        map_frames(address, bytes, protection, descriptor->frames + offset);
    } else {
        return -EBADF;
    }
    return (int64_t)address;
}

static int64_t file_call(uint64_t number, struct descriptor *descriptor, const uint64_t *a)
{
    if (!descriptor)
        return number == __NR_close ? 0 : -EBADF;
    switch (number) {
    case __NR_close:
        descriptor->open = 0;
        return 0;
    case __NR_fstat:
        return describe(descriptor, at(a[1]));
    case __NR_newfstatat:
        return describe(descriptor, at(a[2]));
    case __NR_ftruncate:
        descriptor->frames = new_frames(a[1]);
        return 0;
    case __NR_fcntl:
        return descriptor->file ? O_RDONLY : O_RDWR;
    case __NR_pread64:
        return descriptor->file ? (int64_t)read_file(descriptor->file, a[3], at(a[1]), a[2]) : -EINVAL;
    default:
        if (!descriptor->file)
            return -EINVAL;
        uint64_t bytes = read_file(descriptor->file, descriptor->position, at(a[1]), a[2]);
        descriptor->position += bytes;
        return (int64_t)bytes;
    }
}

static int64_t write_pieces(const uint64_t *pieces, uint64_t count)
{
    uint64_t total = 0;
    for (; count > 0; count--, pieces += 2) {
        put_output(at(pieces[0]), pieces[1]);
        total += pieces[1];
    }
    return (int64_t)total;
}

static void read_clock(uint64_t *time)
{
    uint64_t nanoseconds = __builtin_ia32_rdtsc() * NANOSECONDS;
    time[0] = nanoseconds / 1000000000;
    time[1] = nanoseconds % 1000000000;
}

int64_t system_call(uint64_t number, const uint64_t a[6])
{
    switch (number) {
    case __NR_openat:
        return open_file(at(a[1]), a[2]);
    case __NR_close:
    case __NR_fstat:
    case __NR_newfstatat:
    case __NR_ftruncate:
    case __NR_fcntl:
    case __NR_pread64:
    case __NR_read:
        return file_call(number, find(a[0]), a);
    case __NR_write:
        return (int)a[0] < FIRST_DESCRIPTOR ? write_pieces(a + 1, 1) : -EBADF;
    case __NR_writev:
        return (int)a[0] < FIRST_DESCRIPTOR ? write_pieces(at(a[1]), a[2]) : -EBADF;
    case __NR_mmap:
        return map(a[0], a[1], a[2], a[3], a[4], a[5]);
    case __NR_mprotect:
        protect(a[0], a[1], a[2]);
        return 0;
    case __NR_munmap:
        unmap(a[0], a[1]);
        return 0;
    case __NR_brk: /* there is no heap, so malloc maps memory */
    case __NR_rt_sigprocmask:
        return 0;
    case __NR_arch_prctl:
        if (a[0] != ARCH_SET_FS)
            return -EINVAL;
        write_msr(FS_BASE, a[1]);
        return 0;
    case __NR_rt_sigaction:
        if (a[1] && a[0] < sizeof handlers / sizeof *handlers)
            handlers[a[0]] = *(uint64_t *)at(a[1]);
        return 0;
    case __NR_sigaltstack:
        if (a[0])
            signal_stack = (uint64_t)((stack_t *)at(a[0]))->ss_sp + ((stack_t *)at(a[0]))->ss_size;
        return 0;
    case __NR_clock_gettime:
        read_clock(at(a[1]));
        return 0;
    case __NR_tgkill:
        finish(128 + a[2]);
    case __NR_exit_group:
        finish(a[0] & 255);
    default:
        return -ENOSYS;
    }
}

/* A handler gets the signal's number alone, and must leave by longjmp or exit. */
void on_exception(uint64_t number, uint64_t code, uint64_t stack)
{
    static const uint8_t others[32] = {[0] = SIGFPE, [1] = SIGTRAP, [3] = SIGTRAP, [6] = SIGILL, [19] = SIGFPE};
    const uint32_t default_modes = 0x1f80;
    unsigned signal = others[number] ? others[number] : SIGSEGV;
    if (code == RETURN_FROM_HANDLER)
        give_up("monitor: a handler has returned, at", stack);
    if (handlers[signal] <= 1)
        give_up(signal == SIGILL ? "Illegal instruction at" : "The program crashes at", code);
    stack = ((signal_stack ? signal_stack : stack - 128) & -16) - 8;
    *(uint64_t *)at(stack) = RETURN_FROM_HANDLER;
    __asm__ __volatile__("ldmxcsr %0" : : "m"(default_modes));
    enter_program(handlers[signal], stack, signal);
}
