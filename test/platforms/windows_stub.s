/* The stub of windows_convention.c. A state is rbx, rbp, rsi, rdi and r12 to r15, and then xmm6 to xmm15. */
.macro each_register move, state
	.set at, 0
	.irp r, rbx, rbp, rsi, rdi, r12, r13, r14, r15
	\move movq, %\r, \state
	.set at, at + 8
	.endr
	.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	\move movups, %xmm\n, \state
	.set at, at + 16
	.endr
.endm
.macro load instruction, register, state
	\instruction \state+at(%rip), \register
.endm
.macro store instruction, register, state
	\instruction \register, \state+at(%rip)
.endm

/* void stub_call(void (*function)(void), const uint64_t arguments[12], size_t shift, uint64_t flags) */
	.text
	.globl stub_call, stub_return
stub_call:
	each_register store, own
	movq %rsp, own_stack(%rip)
	movq %rcx, %rax
	movq %rdx, %r10
	movq %r9, %r11
	andq $-64, %rsp
	subq %r8, %rsp
	.irp n, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
	pushq 8*\n(%r10)
	.endr
	movq 0(%r10), %rcx
	movq 8(%r10), %rdx
	movq 16(%r10), %r8
	movq 24(%r10), %r9
	each_register load, before
	movq %rsp, stack_before(%rip)
	pushq %r11
	popfq
	call *%rax
stub_return:
	movq %rsp, stack_after(%rip)
	each_register store, after
	movq own_stack(%rip), %rsp
	each_register load, own
	ret

	.lcomm own, 224
	.lcomm own_stack, 8
