/* The program's pages. What is inaccessible is so by the page tables, as under Linux. */
#include <linux/mman.h>

#include "monitor.h"

enum { TOP_TABLE = 0x1000, FIRST_FRAME = 2 << 20, LAST_FRAME = 255 << 20, WINDOW = 1 << 30 };
enum { PRESENT = 1, WRITABLE = 2, USER = 4, PRIVATE = 1 << 9 /* ours: no other page has this frame */ };

static uint64_t free_frame; /* each holds the address of the next */

uint64_t new_frames(uint64_t bytes)
{
    static uint64_t untouched = FIRST_FRAME;
    uint64_t first = untouched;
    bytes = round_up(bytes, PAGE);
    if (bytes == PAGE && free_frame) {
        first = free_frame;
        free_frame = *(uint64_t *)at(WINDOW + first);
    } else if (bytes > LAST_FRAME - untouched) {
        give_up("monitor: out of memory for", bytes);
    } else {
        untouched += bytes;
    }
    clear(at(WINDOW + first), bytes);
    return first;
}

/* An inaccessible page follows each range. */
uint64_t new_addresses(uint64_t bytes)
{
    static uint64_t next = UINT64_C(1) << 44;
    uint64_t first = next;
    next += round_up(bytes, PAGE) + PAGE;
    return first;
}

static uint64_t *entry_of(uint64_t address)
{
    uint64_t *table = at(TOP_TABLE);
    for (int shift = 39; shift > 12; shift -= 9) {
        uint64_t *entry = &table[address >> shift & 511];
        if (!*entry)
            *entry = new_frames(PAGE) | PRESENT | WRITABLE | USER;
        table = at(WINDOW + (*entry & -PAGE));
    }
    __asm__ __volatile__("invlpg (%0)" : : "r"(address) : "memory");
    return &table[address >> 12 & 511];
}

void protect(uint64_t address, uint64_t bytes, uint64_t protection)
{
    for (uint64_t done = 0; done < bytes; done += PAGE) {
        uint64_t *entry = entry_of(address + done);
        if (protection && *entry < PAGE)
            *entry = new_frames(PAGE) | PRIVATE;
        *entry &= ~(uint64_t)(PRESENT | WRITABLE);
        *entry |= USER | (protection ? PRESENT : 0) | (protection & PROT_WRITE ? WRITABLE : 0);
    }
}

void unmap(uint64_t address, uint64_t bytes)
{
    for (uint64_t done = 0; done < bytes; done += PAGE) {
        uint64_t *entry = entry_of(address + done), frame = *entry & -PAGE;
        if (*entry & PRIVATE) {
            *(uint64_t *)at(WINDOW + frame) = free_frame;
            free_frame = frame;
        }
        *entry = 0;
    }
}

void map_zeros(uint64_t address, uint64_t bytes, uint64_t protection)
{
    unmap(address, bytes);
    protect(address, bytes, protection);
}

void map_frames(uint64_t address, uint64_t bytes, uint64_t protection, uint64_t frames)
{
    unmap(address, bytes);
    for (uint64_t done = 0; done < bytes; done += PAGE)
        *entry_of(address + done) = frames + done;
    protect(address, bytes, protection);
}
