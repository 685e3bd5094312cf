/* The monitor: as much of Linux as one of our test programs needs, on Bochs's bare machine. */
#ifndef MONITOR_H
#define MONITOR_H

#include <stdint.h>

enum { PAGE = 4096, SECTOR = 512 };

static inline uint64_t round_up(uint64_t n, uint64_t unit)
{
    return (n + unit - 1) / unit * unit;
}

static inline void *at(uint64_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): addresses arrive in registers */
}

static inline void copy(void *to, const void *from, uint64_t bytes)
{
    __asm__ __volatile__("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
}

static inline void clear(void *to, uint64_t bytes)
{
    __asm__ __volatile__("rep stosb" : "+D"(to), "+c"(bytes) : "a"(0) : "memory");
}

static inline void write_msr(uint32_t number, uint64_t value)
{
    __asm__ __volatile__("wrmsr" : : "c"(number), "a"((uint32_t)value), "d"((uint32_t)(value >> 32)));
}

/* disk.c. `run` lays the disk out, and explains it. */
struct file {
    char name[SECTOR - 16];
    uint64_t size, sector;
};
struct job {
    uint64_t xcr0, argument_count, file_count;
    char arguments[128 * SECTOR - 24]; /* each ends in a zero */
    struct file files[256];            /* the first is the one to run */
};
extern struct job job;
void read_job(void);
uint64_t read_file(const struct file *file, uint64_t offset, void *to, uint64_t bytes);
void put_output(const void *from, uint64_t bytes);
void finish(uint64_t status) __attribute__((noreturn));
void give_up(const char *why, uint64_t number) __attribute__((noreturn));

/* memory.c. `protection` is as for mmap. */
uint64_t new_frames(uint64_t bytes);
uint64_t new_addresses(uint64_t bytes);
void map_zeros(uint64_t address, uint64_t bytes, uint64_t protection);
void map_frames(uint64_t address, uint64_t bytes, uint64_t protection, uint64_t frames);
void protect(uint64_t address, uint64_t bytes, uint64_t protection);
void unmap(uint64_t address, uint64_t bytes);

/* linux.c */
int64_t system_call(uint64_t number, const uint64_t arguments[6]);
void on_exception(uint64_t number, uint64_t code, uint64_t stack) __attribute__((noreturn));

/* boot.s */
extern const char exception_entries[], system_call_entry[];
void enter_program(uint64_t code, uint64_t stack, uint64_t argument) __attribute__((noreturn));

#endif
