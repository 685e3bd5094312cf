"""A tiny kernel for each target, with places for a fault, and the faults that the checkers must find there."""

from kernel_files import Checker, KernelFile, compile_table, tool
from support import succeed

PROTOTYPE = "int {}(uint8_t *out, const uint8_t *in, size_t len, const uint8_t key[16], unsigned step)"
CONTRACT = """\
 *     CPU features: {features}
 *     Stack:        48 bytes
 *     Reads:        in[len], key[16]
 *     Writes:       out[len]
 *     In place:     out may equal in; no other overlap
 *     Requires:     step >= 1 && step <= 9
 *     Secret:       *out, *in, *key
 *     Public:       len, step
"""
TWIN = "{ for (size_t i = 0; i < len; i++) out[i] = (in[i] ^ key[0]) + step; return 0; }"

# Faults go before the loop, with the arguments intact, and after it. Both have 32 bytes of frame, and eax or r12.
BODIES = {
    "amd64": """endbr64; sub $40, %rsp; .cfi_def_cfa_offset 48; {before}; xor %r9d, %r9d; jmp 8f;
        7:; movzbl (%rsi,%r9), %eax; xor (%rcx), %al; add %r8d, %eax; mov %al, (%rdi,%r9); inc %r9;
        8:; cmp %rdx, %r9; jb 7b; xor %eax, %eax; {after}; mov ${result}, %eax;
        add $40, %rsp; .cfi_def_cfa_offset 8; ret""",
    "arm": """push {{r4, r5, r6, lr}}; .cfi_def_cfa_offset 16; .cfi_offset lr, -4;
        sub sp, sp, #32; .cfi_def_cfa_offset 48; ldr r5, [sp, #48]; {before}; mov r6, #0; b 8f;
        7:; ldrb r4, [r1, r6]; ldrb lr, [r3]; eor r4, r4, lr; add r4, r4, r5; strb r4, [r0, r6]; add r6, r6, #1;
        8:; cmp r6, r2; blo 7b; mov r12, #0; mov lr, #0; {after}; mov r0, #{result};
        add sp, sp, #32; .cfi_def_cfa_offset 16; pop {{r4, r5, r6, pc}}""",
}
OPENINGS = {"amd64": ".text", "arm": ".syntax unified; .arch armv7-a; .fpu neon; .arm; .cfi_sections .debug_frame"}
CET_NOTE = """.section .note.gnu.property, "a", %note; .p2align 3;
    .long 4, 16, 5; .asciz "GNU"; .long 0xc0000002, 4, 3, 0"""
STACK_NOTE = '.section .note.GNU-stack, "", %progbits'


def before(code):
    return {"before": code, "after": "", "result": 0}


def after(code):
    return {"before": "", "after": code, "result": 0}


SOUND = before("")

# For each check: the name of a fault, what the complaint must say, and the fault on amd64 and on ARM.
FAULTS = {
    "results": [
        ("one_length", "differs.*len = 2345",
         before("cmp $2345, %rdx; jne 1f; inc %r8d; 1:"), before("movw r12, #2345; cmp r2, r12; addeq r5, r5, #1")),
        ("result", "returns -1 and its twin 0", SOUND | {"result": -1}, SOUND | {"result": -1}),
        ("long_input", "differs",
         before("cmp $16384, %rdx; jb 1f; inc %r8d; 1:"), before("cmp r2, #16384; addhs r5, r5, #1")),
        ("one_step", "differs.*step = 9",
         before("cmp $9, %r8d; jne 1f; inc %r8d; 1:"), before("cmp r5, #9; addeq r5, r5, #1")),
        ("all_ones", "differs",
         before("mov (%rcx), %rax; and 8(%rcx), %rax; inc %rax; jnz 1f; inc %r8d; 1:"),
         before("ldr r4, [r3]; ldr r6, [r3, #12]; and r4, r4, r6; cmn r4, #1; addeq r5, r5, #1")),
        ("counter_carry", "differs",
         before("cmpl $-8, (%rcx); jne 1f; cmpl $-1, 4(%rcx); je 1f; inc %r8d; 1:"),
         before("ldr r4, [r3]; ldr r6, [r3, #4]; cmn r6, #1; beq 1f; cmn r4, #8; addeq r5, r5, #1; 1:")),
        ("reads_past", "crashes.*end of a page", before("mov 16(%rcx), %al"), before("ldrb r4, [r3, #16]")),
        ("reads_before", "crashes.*start of a page", before("mov -1(%rcx), %al"), before("ldrb r4, [r3, #-1]")),
        ("writes_input", "crashes", before("orb $0, (%rcx)"), before("ldrb r4, [r3]; strb r4, [r3]")),
        ("writes_past", "writes outside out",
         after("lea (%rdi,%rdx), %rax; test $3, %al; jz 1f; movb $0, (%rax); 1:"),
         after("add r4, r0, r2; tst r4, #3; strbne r12, [r4]")),
        ("wants_alignment", "crashes.*misaligned", before("movaps (%rcx), %xmm0"), before("vld1.8 {d0}, [r3:64]")),
        ("not_in_place", "differs.*in place",
         before("test %rdx, %rdx; jz 1f; movb $0, (%rdi); 1:"), before("cmp r2, #0; strbne r5, [r0]")),
        ("not_null", "crashes.*NULL",
         before("test %rsi, %rsi; jnz 1f; mov (%rsi), %al; 1:"), before("cmp r1, #0; ldrbeq r4, [r1]")),
    ],
    "convention": [
        *((f"changes_{r}", f"changes {r}", after(f"inc %{r}"), None)
          for r in ["rbx", "rbp", "r12", "r13", "r14", "r15"]),
        *((f"changes_r{n}", f"changes r{n}", None, after(f"str r12, [sp, #{16 + 4 * n}]")) for n in range(4, 7)),
        *((f"changes_r{n}", f"changes r{n}", None, after(f"mov r{n}, #0")) for n in range(7, 12)),
        *((f"changes_d{n}", f"changes.* d{n}", None, after(f"vmov.i8 d{n}, #0")) for n in range(8, 16)),
        ("changes_mode", "changes a mode", after("std"), after("mov r4, #0xc00000; vmsr fpscr, r4")),
        ("deep_stack", "more than the 48 bytes", after("push %rax; pop %rax"), after("push {r12}; pop {r12}")),
        ("callers_frame", "caller's frame", after("movb $0, 48(%rsp)"), after("strb r12, [sp, #52]")),
        ("one_alignment", "differs",
         before("lea 16(%rsp), %eax; test $48, %al; jnz 1f; inc %r8d; 1:"),
         before("add r4, sp, #8; tst r4, #56; addeq r5, r5, #1")),
        ("upper_bits", "differs", before("cmp $9, %r8; jbe 1f; inc %r8d; 1:"), None),
        ("upper_half", "upper half of ymm9", after("vpcmpeqd %ymm9, %ymm9, %ymm9"), None),
    ],
    "residue": [
        ("on_stack", "on the stack",
         after("mov 5(%rcx), %al; mov %al, 9(%rsp); xor %eax, %eax"), after("ldrb r4, [r3, #5]; strb r4, [sp, #9]")),
        ("in_vector", "in (ymm|q)15", after("movups (%rcx), %xmm15"), after("vld1.8 {d31}, [r3]")),
        ("in_core", "in r1[12]", after("mov (%rcx), %r11"), after("ldr r12, [r3]")),
        ("in_link", "in lr", None, after("ldr lr, [r3]")),
    ],
    "traces": [
        ("branch", "other secrets",
         before("testb $1, (%rcx); jz 1f; inc %eax; 1:"), before("ldrb r4, [r3]; tst r4, #1; beq 1f; mov r4, #0; 1:")),
        ("index", "other secrets",
         before("movzbl (%rcx), %eax; and $7, %eax; mov (%rsp,%rax), %al"),
         before("ldrb r12, [r3]; and r12, r12, #7; ldr r4, [sp, r12, lsl #2]")),
        ("base", "other secrets",
         before("movzbl (%rcx), %eax; and $1, %eax; add %rcx, %rax; prefetcht0 (%rax)"),
         before("ldrb r4, [r3]; and r4, r4, #1; add r4, r4, r3; vld1.8 {d0[1]}, [r4]")),
        ("conditional_load", "other secrets",
         before("vpbroadcastb (%rcx), %xmm0; vpmaskmovd (%rsp), %xmm0, %xmm0"),
         before("ldrb r4, [r3]; tst r4, #1; ldrne r4, [sp]")),
        ("below_sp", r"below the stack pointer, at \w+/planted.s:\d+",
         after("mov %rax, -136(%rsp)"), after("sub r4, sp, #64; vst1.8 {d0}, [r4]")),
        ("no_vzeroupper", "without vzeroupper", after("vpxor %ymm0, %ymm0, %ymm0"), None),
    ],
    "undefined": [
        ("branch", "valgrind sees", before("cmpl $12345, (%rcx); jne 1f; inc %r10; 1:"), None),
        ("index", "valgrind sees", before("movzbl (%rcx), %eax; and $7, %eax; mov (%rcx,%rax), %r10b"), None),
    ],
}  # fmt: skip


def faults_of(check, target):
    """For each function's name, the complaint and the fault."""
    column = 2 if target == "amd64" else 3
    return {f"{row[0]}_planted": (row[1], row[column]) for row in FAULTS[check] if row[column]}


def write_file(target, faults, folder, edit=str):
    """A file with a function for each fault, in the manner of the translator's."""
    contract = CONTRACT.format(features="avx2" if target == "amd64" else "neon")
    header = " *\n".join(f" * {PROTOTYPE.format(name)};\n{contract}" for name in faults)
    parts = [OPENINGS[target]]
    for name, fault in faults.items():
        parts += [f".globl {name}; .type {name}, %function; {name}:; .cfi_startproc", BODIES[target].format(**fault)]
        parts += [f".cfi_endproc; .size {name}, . - {name}"]
    parts += [CET_NOTE] * (target == "amd64") + [STACK_NOTE]
    code = "".join(f"{line.strip()}\n" for line in ";".join(parts).split(";") if line.strip())
    path = folder / "planted.s"
    path.write_text(edit(f"/*\n{header} */\n{code}"))
    return KernelFile(path, target)


def write_twins(file, folder):
    """A header that defines them."""
    twins = [f"{PROTOTYPE.format(name.replace('_planted', '_ref'))} {TWIN}" for name in file.functions]
    (folder / "twins.h").write_text("\n".join(["#include <stddef.h>", "#include <stdint.h>", *twins, ""]))
    return folder / "twins.h"


def checker_of(file, folder):
    compiler = tool(file.target, "gcc")
    succeed(compiler, "-c", file.path, "-o", folder / "planted.o")
    table = compile_table([file], folder, [compiler], [write_twins(file, folder)])
    return Checker(file.target, table, {file: folder / "planted.o"})
