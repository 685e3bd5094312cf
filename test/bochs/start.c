/* Sets the processor up, loads the program and enters it as Linux would. */
#include <elf.h>
#include <linux/mman.h>

#include "monitor.h"

#define SYSCALL_SEGMENTS 0xc0000081
#define SYSCALL_ENTRY 0xc0000082
#define SYSCALL_CLEARED_FLAGS 0xc0000084

enum { STACK_BYTES = 1 << 20 };

static void set_up_processor(void)
{
    static uint64_t gates[32][2];
    for (uint64_t i = 0; i < 32; i++) /* the entries lie below 64 KiB; all gates take the task's first stack */
        gates[i][0] = (uint64_t)(exception_entries + 16 * i) | UINT64_C(0xee0100080000);
    const struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } table = {sizeof gates - 1, gates};
    __asm__ __volatile__("lidt %0; fninit" : : "m"(table) : "memory");
    write_msr(SYSCALL_SEGMENTS, UINT64_C(0x00100008) << 32);
    write_msr(SYSCALL_ENTRY, (uint64_t)system_call_entry);
    write_msr(SYSCALL_CLEARED_FLAGS, 0x700);

    uint32_t leaf = 13, subleaf = 0; /* the state that this CPU has */
    __asm__("cpuid" : "+a"(leaf), "+c"(subleaf) : : "ebx", "edx");
    __asm__ __volatile__("xsetbv" : : "c"(0), "a"(job.xcr0 & leaf), "d"(0));
}

/* Returns what was added to the file's addresses. */
static uint64_t load(const struct file *file, const Elf64_Ehdr *header, uint64_t *segments)
{
    uint64_t base = header->e_type == ET_DYN ? new_addresses(1 << 30) : 0;
    for (uint64_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        read_file(file, header->e_phoff + i * sizeof segment, &segment, sizeof segment);
        if (segment.p_type != PT_LOAD)
            continue;
        uint64_t start = base + segment.p_vaddr, page = start & -PAGE, bytes = start - page + segment.p_memsz;
        protect(page, bytes, PROT_WRITE);
        read_file(file, segment.p_offset, at(start), segment.p_filesz);
        protect(page, bytes, segment.p_flags & PF_W ? PROT_WRITE : PROT_READ);
        if (segment.p_offset == 0)
            *segments = start + header->e_phoff;
    }
    return base;
}

void start(void)
{
    Elf64_Ehdr header;
    uint64_t segments = 0;
    read_job();
    set_up_processor();
    read_file(job.files, 0, &header, sizeof header);
    uint64_t entry = load(job.files, &header, &segments) + header.e_entry;

    uint64_t bottom = new_addresses(STACK_BYTES), text = bottom + STACK_BYTES - sizeof job.arguments;
    map_zeros(bottom, STACK_BYTES, PROT_WRITE);
    copy(at(text), job.arguments, sizeof job.arguments);
    const uint64_t rest[] = {
        0, 0, /* the ends of the arguments and of the environment */
        AT_PHDR, segments, AT_PHENT, sizeof(Elf64_Phdr), AT_PHNUM, header.e_phnum, AT_ENTRY, entry,
        AT_PAGESZ, PAGE, AT_RANDOM, text, AT_NULL, 0,
    };
    uint64_t stack = (text - sizeof rest - 8 * (job.argument_count + 1)) & -16, *word = at(stack);
    *word++ = job.argument_count;
    for (uint64_t i = 0; i < job.argument_count; i++) {
        *word++ = text;
        while (*(char *)at(text++))
            continue;
    }
    copy(word, rest, sizeof rest);
    enter_program(entry, stack, 0);
}
