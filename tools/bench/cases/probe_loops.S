/* The loops of probes.h. Each takes a job, whose first member points at an aligned buffer. */
#include "probes.h"

	.syntax unified
	.arch armv7-a
	.fpu neon
	.arm
	.text

/* A function that runs `body`, which is `steps` steps, until PROBE_STEPS are done. */
.macro probe name, steps, body:vararg
	.globl probe_\name
	.type probe_\name, %function
	.balign 8
probe_\name:
	push {r4-r7}
	ldr r0, [r0]
	mov r1, #PROBE_STEPS / \steps
	.balign 8
1:	\body
	subs r1, r1, #1
	bne 1b
	pop {r4-r7}
	bx lr
	.size probe_\name, . - probe_\name
.endm

/* Eight accumulators in turn, so that none is wanted before it is ready. */
.macro independent eights, operation, operands:vararg
	.rept \eights
	.irp sum, q8, q9, q10, q11, q12, q13, q14, q15
	\operation \sum, \operands
	.endr
	.endr
.endm

.macro two_chains pairs
	.rept \pairs
	umlal r4, r5, r2, r3
	umlal r6, r7, r2, r3
	.endr
.endm

/* A step costs the longer of the additions and the wait of a load for a store. */
.macro reload distance
	vst1.32 {q0}, [r0:128]
	independent (\distance / 8), vadd.i32, q1, q2
	vld1.32 {q0}, [r0:128]
.endm

/* The load takes three cycles. Five moves fit beside it, unless it holds them up. */
.macro load_and_moves steps
	.rept \steps
	vld1.8 {d0-d3}, [r0]
	.irp to, r2, r3, r4, r5, r6
	mov \to, r7
	.endr
	.endr
.endm

	probe vadd, 64, independent 8, vadd.i32, q1, q2
	probe vsra, 64, independent 8, vsra.u32, q1, #7
	probe umlal, 32, two_chains 32
	probe hold, 32, load_and_moves 32
	.irp distance, 0, 16, 24, 32, 48, 64
	probe reload_\distance, 1, reload \distance
	.endr

	.section .note.GNU-stack, "", %progbits
