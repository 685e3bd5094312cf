/* The disk, which brings the job and takes the output away. */
#include "monitor.h"

enum { VERDICT_SECTOR = 64, JOB_SECTOR = 65, OUTPUT_SECTOR = 1 << 18 };
enum { DATA = 0x1f0, COUNT = 0x1f2, ADDRESS = 0x1f3, COMMAND = 0x1f7, READ = 0x20, WRITE = 0x30, BUSY = 0x80 };

struct job job;
static struct {
    uint64_t output_bytes, finished, status, unused[SECTOR / 8 - 3];
} verdict;

static void put_port(uint16_t port, uint8_t byte)
{
    __asm__ __volatile__("outb %0, %1" : : "a"(byte), "d"(port));
}

static uint8_t get_port(uint16_t port)
{
    uint8_t byte;
    __asm__ __volatile__("inb %1, %0" : "=a"(byte) : "d"(port));
    return byte;
}

static void wait_for_disk(void)
{
    while (get_port(COMMAND) & BUSY)
        continue;
}

static void command(uint8_t code, uint64_t sector, uint8_t count)
{
    wait_for_disk();
    put_port(COUNT, count);
    for (int i = 0; i < 4; i++)
        put_port(ADDRESS + i, (uint8_t)((sector | 0xe0000000) >> 8 * i));
    put_port(COMMAND, code);
}

static void read_sectors(uint64_t first, void *to, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        uint64_t words = SECTOR / 4;
        if (i % 128 == 0)
            command(READ, first + i, count - i < 128 ? count - i : 128);
        wait_for_disk();
        __asm__ __volatile__("rep insl" : "+D"(to), "+c"(words) : "d"((uint16_t)DATA) : "memory");
    }
}

static void write_sector(uint64_t sector, const void *from)
{
    uint64_t words = SECTOR / 4;
    command(WRITE, sector, 1);
    wait_for_disk();
    __asm__ __volatile__("rep outsl" : "+S"(from), "+c"(words) : "d"((uint16_t)DATA) : "memory");
}

void read_job(void)
{
    const uint64_t head = sizeof job - sizeof job.files;
    read_sectors(JOB_SECTOR, &job, head / SECTOR);
    read_sectors(JOB_SECTOR + head / SECTOR, job.files, job.file_count);
}

uint64_t read_file(const struct file *file, uint64_t offset, void *to, uint64_t bytes)
{
    static uint8_t buffer[128 * SECTOR];
    const uint64_t left = offset < file->size ? file->size - offset : 0, total = bytes < left ? bytes : left;
    for (uint64_t done = 0, step; done < total; done += step) {
        uint64_t skipped = (offset + done) % SECTOR, room = sizeof buffer - skipped;
        step = total - done < room ? total - done : room;
        read_sectors(file->sector + (offset + done) / SECTOR, buffer, round_up(skipped + step, SECTOR) / SECTOR);
        copy((uint8_t *)to + done, buffer + skipped, step);
    }
    return total;
}

/* It goes to the disk at once, so that a program which never ends still shows how far it came. */
void put_output(const void *from, uint64_t bytes)
{
    static uint8_t last[SECTOR];
    for (uint64_t done = 0, step; done < bytes; done += step) {
        uint64_t used = verdict.output_bytes % SECTOR;
        step = bytes - done < SECTOR - used ? bytes - done : SECTOR - used;
        copy(last + used, (const uint8_t *)from + done, step);
        write_sector(OUTPUT_SECTOR + verdict.output_bytes / SECTOR, last);
        verdict.output_bytes += step;
    }
    write_sector(VERDICT_SECTOR, &verdict);
}

void finish(uint64_t status)
{
    verdict.finished = 1;
    verdict.status = status;
    write_sector(VERDICT_SECTOR, &verdict);
    for (const char *word = "Shutdown"; *word; word++)
        put_port(0x8900, (uint8_t)*word);
    __builtin_trap();
}

void give_up(const char *why, uint64_t number)
{
    char digits[] = " 0x0000000000000000\n";
    for (int i = 0; i < 16; i++)
        digits[3 + i] = "0123456789abcdef"[number >> (60 - 4 * i) & 15];
    while (*why)
        put_output(why++, 1);
    put_output(digits, sizeof digits - 1);
    finish(125);
}
