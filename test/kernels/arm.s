/* The stub of convention.c and the recorder of secrets.c, for ARM. */
	.syntax unified
	.arch armv7-a
	.fpu neon
	.arm
	.set VECTORS, 64
	.set CONTROL, VECTORS + 16 * 16
	.set SPARE, 256			/* a word above the part of the stack that is checked */
	.set MODES, 0x07ff9f00		/* of FPSCR */

.macro address register, symbol
	movw \register, #:lower16:(\symbol - (9f + 8))
	movt \register, #:upper16:(\symbol - (9f + 8))
9:	add \register, pc, \register
.endm

.macro record_control state
	vmrs r1, fpscr
	ldr r2, =MODES
	and r1, r1, r2
	str r1, [\state, #CONTROL]
.endm

/* void stub_call(void (*function)(void)). */
	.text
	.globl stub_call
	.type stub_call, %function
stub_call:
	push {r4-r12, lr}
	vpush {d8-d15}
	address r1, own_stack
	str sp, [r1]
	mov lr, r0
	address r12, stub_before
	record_control r12
	add r0, r12, #VECTORS
	vldm r0!, {d0-d15}
	vldm r0, {d16-d31}
	ldr sp, [r12, #52]
	ldm r12, {r0-r12}

	blx lr

	str lr, [sp, #SPARE]
	address lr, stub_after
	stm lr, {r0-r12}
	ldr r0, [sp, #SPARE]
	str r0, [lr, #56]
	str sp, [lr, #52]
	add r0, lr, #VECTORS
	vstm r0!, {d0-d15}
	vstm r0, {d16-d31}
	record_control lr
	address r1, stub_before
	ldr r1, [r1, #CONTROL]
	vmsr fpscr, r1
	address r1, own_stack
	ldr sp, [r1]
	vpop {d8-d15}
	pop {r4-r12, pc}

/* Adds the address in r0 and the probe's mark in r1 to the trace, and keeps the flags. The probe has pushed r0 to r3,
 * r12 and lr. */
	.globl probe
	.type probe, %function
probe:
	mrs r12, apsr
	mov r2, #1
	strb r2, [r1]
	address r3, trace
	add r2, sp, #23			/* the byte below the kernel's sp */
	sub r2, r2, r0
	cmp r2, #0x10000
	strlo r1, [r3, #8]
	ldr r2, [r3]
	eor r0, r0, r2
	ldr r2, =0x2c1b3c6d
	mul r0, r0, r2
	add r0, r1, r0, ror #15
	mul r0, r0, r2
	str r0, [r3]
	ldr r0, [r3, #4]
	add r0, r0, #1
	str r0, [r3, #4]
	msr apsr_nzcvq, r12
	bx lr
	.ltorg

	.bss
	.p2align 2
own_stack:
	.zero 4
	.section .note.GNU-stack, "", %progbits
