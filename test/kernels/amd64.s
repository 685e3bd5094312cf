/* The stub of convention.c and the recorder of secrets.c, for amd64. */
	.set VECTORS, 128
	.set CONTROL, VECTORS + 32 * 64
	.set MASKS, CONTROL + 8

/* Records the control bits of MXCSR and the direction flag. */
.macro record_control state
	stmxcsr \state+CONTROL(%rip)
	pushfq
	pop %rax
	and $0x400, %eax
	andl $~0x3f, \state+CONTROL(%rip)
	mov %eax, \state+CONTROL+4(%rip)
.endm

/* void stub_call(void (*function)(void), int width) */
	.text
	.globl stub_call
	.type stub_call, @function
stub_call:
	endbr64
	.irp r, rbx, rbp, r12, r13, r14, r15, rsi
	push %\r
	.endr
	mov %rsp, own_stack(%rip)
	mov %rdi, callee(%rip)
	record_control stub_before
	cmp $32, %esi
	jb 1f
	vzeroupper
	je 1f
	.irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	vmovups stub_before+VECTORS+64*\n(%rip), %zmm\n
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	kmovq stub_before+MASKS+8*\n(%rip), %k\n
	.endr
1:
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movups stub_before+VECTORS+64*\n(%rip), %xmm\n
	.endr
	.set at, 0
	.irp r, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	mov stub_before+at(%rip), %\r
	.set at, at + 8
	.endr

	call *callee(%rip)

	.set at, 0
	.irp r, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
	mov %\r, stub_after+at(%rip)
	.set at, at + 8
	.endr
	mov own_stack(%rip), %rsp
	record_control stub_after
	cld
	ldmxcsr stub_before+CONTROL(%rip)
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movups %xmm\n, stub_after+VECTORS+64*\n(%rip)
	.endr
	cmpl $32, (%rsp)
	jb 3f
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	vmovups %ymm\n, stub_after+VECTORS+64*\n(%rip)
	.endr
	je 2f
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	vmovups %zmm\n, stub_after+VECTORS+64*\n(%rip)
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	kmovq %k\n, stub_after+MASKS+8*\n(%rip)
	.endr
2:
	vzeroupper
3:
	.irp r, rsi, r15, r14, r13, r12, rbp, rbx
	pop %\r
	.endr
	ret

/* Adds the address in rax and the probe's mark in rcx to the trace, and keeps all other registers and the flags.
 * The probe has skipped the red zone and pushed those two. */
	.globl probe
	.type probe, @function
probe:
	pushfq
	push %rdx
	movb $1, (%rcx)
	lea 40(%rsp), %rdx		/* the bottom of the kernel's red zone */
	sub %rax, %rdx
	dec %rdx
	cmp $0x10000, %rdx
	jae 1f
	mov %rcx, trace+16(%rip)
1:	xor trace(%rip), %rax
	imul $0x2c1b3c6d, %rax
	rol $29, %rax
	add %rcx, %rax
	imul $0x297a2d39, %rax
	mov %rax, trace(%rip)
	incq trace+8(%rip)
	pop %rdx
	popfq
	ret

	.bss
	.p2align 3
own_stack:
	.zero 8
callee:
	.zero 8
	.section .note.GNU-stack, "", @progbits
