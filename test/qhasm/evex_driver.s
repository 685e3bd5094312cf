/* Runs each case from a chosen state, and writes out the state that it leaves. test_evex_forms.py adds the cases. */
	.set FLAGS, 8 * 16
	.set MASKS, FLAGS + 64
	.set VECTORS, MASKS + 8 * 8
	.set MEMORY, VECTORS + 64 * 32
	.set STATE_BYTES, MEMORY + 768

.macro each_register operation
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	\operation kmovq, %k\n, state+MASKS+8*\n
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\operation vmovdqa64, %zmm\n, state+VECTORS+64*\n
	.endr
	.set at, 0
	.irp r, rdi, rsi, rdx, rcx, r8, r9, rax, r10, r11, r12, r13, r14, r15, rbx, rbp
	\operation movq, %\r, state+at
	.set at, at + 8
	.endr
.endm
.macro load move, register, place
	\move \place, \register
.endm
.macro store move, register, place
	\move \register, \place
.endm

/* A case stands between these two. Its stack variable lies in the state's memory. */
.macro begin number
	mov $starts + \number * STATE_BYTES, %esi
	call load_state
	mov $state + MEMORY + 256, %esp
.endm
.macro finish
	mov $own_stack, %esp
	call write_state
.endm

	.section .state, "aw"
state:
	.zero STATE_BYTES + 64
own_stack:
	.set window, state + MEMORY

	.text
load_state:
	mov $state, %edi
	mov $STATE_BYTES / 8, %ecx
	rep movsq
	each_register load
	pushq state+FLAGS
	popfq
	ret

write_state:
	pushfq
	popq state+FLAGS
	andq $0x8c1, state+FLAGS
	each_register store
	mov $1, %eax
	mov $1, %edi
	mov $state, %esi
	mov $STATE_BYTES, %edx
	syscall
	ret

exit:
	mov $231, %eax
	xor %edi, %edi
	syscall

	.globl _start
_start:
	mov $own_stack, %esp
