"""The faults that the checkers must find in the kernels of planted_kernels.py."""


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
        *((f"changes_d{n}", f"changes q{n // 2}", None, after(f"vmov.i8 d{n}, #0")) for n in range(8, 16)),
        ("changes_mode", "changes a mode", after("std"), after("mov r4, #0xc00000; vmsr fpscr, r4")),
        ("deep_stack", "more than the 48 bytes", after("push %rax; pop %rax"), after("push {r12}; pop {r12}")),
        ("callers_frame", "caller's frame", after("movb $0, 48(%rsp)"), after("strb r12, [sp, #52]")),
        ("one_alignment", "differs",
         before("lea 16(%rsp), %eax; test $48, %al; jnz 1f; inc %r8d; 1:"),
         before("add r4, sp, #8; tst r4, #56; addeq r5, r5, #1")),
        ("upper_bits", "differs", before("cmp $9, %r8; jbe 1f; inc %r8d; 1:"), None),
        ("upper_half", "upper part of zmm9", after("vpcmpeqd %ymm9, %ymm9, %ymm9"), None),
    ],
    "residue": [
        ("on_stack", "on the stack",
         after("mov 5(%rcx), %al; mov %al, 9(%rsp); xor %eax, %eax"), after("ldrb r4, [r3, #5]; strb r4, [sp, #9]")),
        ("in_vector", "in (zmm|q)15", after("movups (%rcx), %xmm15"), after("vld1.8 {d31}, [r3]")),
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


ARM64_FAULTS = {
    "results": [
        ("one_length", "differs.*len = 2345", before("cmp x2, #2345; cinc w4, w4, eq")),
        ("result", "returns -1 and its twin 0", SOUND | {"result": -1}),
        ("long_input", "differs", before("cmp x2, #16384; cinc w4, w4, hs")),
        ("all_ones", "differs", before("ldp x9, x10, [x3]; and x9, x9, x10; cmn x9, #1; cinc w4, w4, eq")),
        ("reads_past", "crashes.*end of a page", before("ldrb w9, [x3, #16]")),
        ("reads_before", "crashes.*start of a page", before("ldurb w9, [x3, #-1]")),
        ("writes_input", "crashes", before("ldrb w9, [x3]; strb w9, [x3]")),
        ("writes_past", "writes outside out", after("add x9, x0, x2; tst x9, #3; b.eq 1f; strb wzr, [x9]; 1:")),
        ("not_in_place", "differs.*in place", before("cbz x2, 1f; strb w4, [x0]; 1:")),
        ("not_null", "crashes.*NULL", before("cbnz x1, 1f; ldrb w9, [x1]; 1:")),
    ],
    "convention": [
        *((f"changes_x{n}", f"changes x{n}", after(f"mov x{n}, #0")) for n in range(18, 29)),
        ("changes_x29", "changes x29", after("str xzr, [sp]")),
        *((f"changes_v{n}", f"changes v{n}", after(f"mov v{n}.b[7], v0.b[0]")) for n in range(8, 16)),
        ("changes_an_upper_half", "^ok$", after("mov v8.d[1], xzr")),
        ("changes_mode", "changes a mode", after("mov x9, #0xc00000; msr fpcr, x9")),
        ("deep_stack", "more than the 48 bytes", after("str xzr, [sp, #-16]!; add sp, sp, #16")),
        ("callers_frame", "caller's frame", after("strb wzr, [sp, #48]")),
        ("one_alignment", "differs", before("mov x9, sp; tst x9, #48; cinc w4, w4, eq")),
        ("upper_bits", "differs", before("cmp x4, #9; cinc w4, w4, hi")),
    ],
    "residue": [
        ("on_stack", "on the stack", after("ldrb w9, [x3, #5]; strb w9, [sp, #25]; mov x9, #0")),
        ("in_vector", "in v31", after("ldr q31, [x3]")),
        ("in_upper_half", "in v8", after("ld1 {v8.d}[1], [x3]")),
        ("in_core", "in x17", after("ldr x17, [x3]")),
    ],
    "traces": [
        ("branch", "other secrets", before("ldrb w9, [x3]; tbz w9, #0, 1f; mov x9, #0; 1:")),
        ("index", "other secrets", before("ldrb w9, [x3]; and w9, w9, #3; ldr x10, [sp, w9, uxtw #3]")),
        ("base", "other secrets", before("ldrb w9, [x3]; and x9, x9, #1; add x9, x9, x3; ld1 {v0.b}[1], [x9]")),
        ("prefetch", "other secrets", before("ldrb w9, [x3]; prfm pldl1keep, [x1, x9]")),
        ("below_sp", r"below the stack pointer, at arm64/planted.s:\d+", after("stur q0, [sp, #-128]")),
        ("odd_sp", "no multiple of 16|Bus error", after("sub sp, sp, #8; str xzr, [sp]; add sp, sp, #8")),
        ("x29_as_data", "no chain of frame records", before("mov x29, #1; ldrb w9, [x3]; mov x29, sp")),
        ("x29_elsewhere", "no chain of frame records", before("stp x29, x30, [sp, #16]; str xzr, [sp, #16]; "
                                                              "add x29, sp, #16; ldrb w9, [x3]; mov x29, sp")),
        ("call_without_record", "no chain of frame records", before("ldr x29, [sp]; bl 1f; 1:; mov x29, sp")),
        ("x30_as_data", "^ok$", before("ldrb w30, [x3]; ldrb w9, [x3]")),
    ],
}  # fmt: skip

KEY_MASK = "kmovw (%rcx), %k1"
AVX512_FAULTS = {
    "convention": [
        ("top_quarter", "upper part of zmm9", after("vpternlogd $255, %zmm16, %zmm16, %zmm16; "
                                                    "vinserti32x4 $3, %xmm16, %zmm9, %zmm9")),
    ],
    "residue": [
        *((f"in_zmm{n}", f"in zmm{n}", after(f"vmovdqu64 (%rcx), %xmm{n}")) for n in (16, 23, 31)),
        ("in_top_quarter", "in zmm17", after("vinserti32x4 $3, (%rcx), %zmm17, %zmm17")),
        ("in_low_zmm", "in zmm3", after("vinserti32x4 $2, (%rcx), %zmm3, %zmm3")),
        *((f"in_k{n}", f"in k{n}", after(f"kmovw (%rcx), %k{n}")) for n in range(8)),
        ("in_top_of_mask", "in k5", after("kmovw (%rcx), %k5; kshiftlq $48, %k5, %k5")),
    ],
    "traces": [
        ("no_vzeroupper", "without vzeroupper", after("vpxord %zmm15, %zmm15, %zmm15")),
        ("high_registers_alone", "^ok$", after("vpxord %zmm16, %zmm16, %zmm16")),
        ("masked_load", "other secrets", before(f"{KEY_MASK}; vmovdqu8 (%rsp), %xmm16{{%k1}}{{z}}")),
        ("masked_store", "other secrets", before(f"{KEY_MASK}; vmovdqu8 %xmm16, (%rsp){{%k1}}")),
        ("masked_operand", "other secrets", before(f"{KEY_MASK}; vpaddd (%rsp){{1to16}}, %zmm16, %zmm16{{%k1}}")),
        ("mask_on_registers", "^ok$", before(f"{KEY_MASK}; vpaddd %zmm17, %zmm16, %zmm16{{%k1}}")),
        ("public_mask", "^ok$", before("kmovw %r8d, %k1; vpmovzxbd (%rcx), %zmm16{%k1}")),
        ("masked_over_the_edge", r"reaches into an unmapped page.*planted.s:\d+",
         before("kmovw %r8d, %k1; vmovdqu8 (%rcx), %zmm16{%k1}{z}")),
    ],
}  # fmt: skip


def faults_of(check, kind):
    """For each function's name, the complaint and the fault. The kind is a target, or avx512."""
    rows = {"arm64": ARM64_FAULTS, "avx512": AVX512_FAULTS}.get(kind, FAULTS)[check]
    column = 3 if kind == "arm" else 2
    return {f"{row[0]}_planted": (row[1], row[column]) for row in rows if row[column]}
