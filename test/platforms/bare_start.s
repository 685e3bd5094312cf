/* What a board's start-up code owes the kernels: NEON switched on. Then the C library's own start. */
	.syntax unified
	.arm
	.globl reset
reset:
	mov r0, #0xf << 20	/* full access to coprocessors 10 and 11 */
	mcr p15, 0, r0, c1, c0, 2
	isb
	mov r0, #1 << 30
	vmsr fpexc, r0
	ldr r0, =_start
	bx r0
