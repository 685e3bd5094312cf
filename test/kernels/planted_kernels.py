"""A tiny kernel for each target, with places for a fault."""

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

# Faults go before the loop, with the arguments intact, and after it. Each has 32 bytes of frame, at sp or,
# on arm64, above the frame record. There x9 and x10 are free.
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
    "arm64": """hint #25; .cfi_negate_ra_state; stp x29, x30, [sp, #-48]!; .cfi_def_cfa_offset 48;
        .cfi_offset x29, -48; .cfi_offset x30, -40; mov x29, sp; {before}; mov x6, #0; b 8f;
        7:; ldrb w9, [x1, x6]; ldrb w10, [x3]; eor w9, w9, w10; add w9, w9, w4; strb w9, [x0, x6]; add x6, x6, #1;
        8:; cmp x6, x2; b.lo 7b; mov x9, #0; mov x10, #0; {after}; mov w0, #{result};
        ldp x29, x30, [sp], #48; .cfi_def_cfa_offset 0; .cfi_restore x29; .cfi_restore x30;
        hint #29; .cfi_negate_ra_state; ret""",
}
OPENINGS = {"arm": ".syntax unified; .arch armv7-a; .fpu neon; .arm; .cfi_sections .debug_frame"}
FEATURES = {"amd64": "avx2", "arm": "neon", "arm64": "neon"}
NOTE = '.section .note.gnu.property, "a", %note; .p2align 3; .long 4, 16, 5; .asciz "GNU"; .long {}, 4, 3, 0'
NOTES = {"amd64": NOTE.format("0xc0000002"), "arm64": NOTE.format("0xc0000000")}
STACK_NOTE = '.section .note.GNU-stack, "", %progbits'


def write_file(target, faults, folder, edit=str):
    """A file with a function for each fault, in the manner of the translator's."""
    contract = CONTRACT.format(features=FEATURES[target])
    header = " *\n".join(f" * {PROTOTYPE.format(name)};\n{contract}" for name in faults)
    parts = [OPENINGS.get(target, ".text")]
    for name, fault in faults.items():
        parts += [f".globl {name}; .type {name}, %function; {name}:; .cfi_startproc", BODIES[target].format(**fault)]
        parts += [f".cfi_endproc; .size {name}, . - {name}"]
    parts += [NOTES.get(target, ""), STACK_NOTE]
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
