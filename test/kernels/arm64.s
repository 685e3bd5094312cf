/* The stub of convention.c and the recorder of secrets.c, for arm64. */
	.set VECTORS, 256
	.set CONTROL, VECTORS + 32 * 16
	.set BELOW_STACK, 16		/* the fields of `trace` */
	.set NO_FRAME_RECORD, 40
	.set MISALIGNED_STACK, 48

.macro address register, symbol
	adrp \register, \symbol
	add \register, \register, :lo12:\symbol
.endm

/* Loads or stores all registers but sp and x30, at x30. */
.macro move_all instruction
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29
	\instruction x\n, [x30, #8 * \n]
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\instruction q\n, [x30, #VECTORS + 16 * \n]
	.endr
.endm

/* void stub_call(void (*function)(void)) */
	.text
	.globl stub_call
	.type stub_call, %function
stub_call:
	mov x2, x30
	mov x3, sp
	address x30, own
	move_all str
	address x30, stub_before
	mrs x1, fpcr
	str x1, [x30, #CONTROL]
	str x0, [x30, #8 * 30]
	ldr x1, [x30, #8 * 31]
	mov sp, x1
	move_all ldr
	ldr x30, [x30, #8 * 30]

	blr x30

	address x30, stub_after
	move_all str
	mov x1, sp
	str x1, [x30, #8 * 31]
	mrs x1, fpcr
	str x1, [x30, #CONTROL]
	address x30, stub_before
	ldr x1, [x30, #CONTROL]
	msr fpcr, x1
	address x30, own
	move_all ldr
	mov sp, x3
	mov x30, x2
	ret

/* Adds the address in x0 and the probe's mark in x1 to the trace, and keeps the flags and the other registers. The
 * probe has lowered sp by 64 and put x0, x1 and x30 at its bottom. */
	.globl probe
	.type probe, %function
probe:
	stp x2, x3, [sp, #24]
	stp x4, x5, [sp, #40]
	mrs x2, nzcv
	str x2, [sp, #56]
	mov w2, #1
	strb w2, [x1]
	address x3, trace
	add x4, sp, #64			/* the kernel's sp */
	sub x2, x4, x0
	sub x2, x2, #1
	cmp x2, #0x10000
	b.hs 1f
	str x1, [x3, #BELOW_STACK]
1:	tst x4, #15			/* hardware faults then, but qemu does not */
	b.eq 2f
	str x1, [x3, #MISALIGNED_STACK]
2:	ldp x2, x5, [x3]
	eor x0, x0, x2
	movz x2, #0x3c6d
	movk x2, #0x2c1b, lsl #16
	mul x0, x0, x2
	add x0, x0, x1
	ror x0, x0, #29
	mul x0, x0, x2
	add x2, x5, #1
	stp x0, x2, [x3]

	/* From x29 and x30, the chain of frame records must lead to the values that they had at the first probe. */
	ldr x0, [sp, #16]
	mov x2, x29
	address x3, at_entry
	cbnz x5, 3f
	stp x29, x0, [x3]
	str x4, [x3, #16]
3:	ldr x5, [x3]
	cmp x2, x5
	b.eq 4f
	ldr x5, [x3, #16]
	cmp x2, x4
	ccmp x2, x5, #2, hs
	b.hs 5f				/* not between the last record and the caller's frame */
	add x4, x2, #16
	ldp x2, x0, [x2]
	b 3b
4:	ldr x5, [x3, #8]
	eor x0, x0, x5
	tst x0, #0xffffffffffff		/* the signature lies above */
	b.eq 6f
5:	address x3, trace
	str x1, [x3, #NO_FRAME_RECORD]
6:	ldr x2, [sp, #56]
	msr nzcv, x2
	ldp x2, x3, [sp, #24]
	ldp x4, x5, [sp, #40]
	ret

	.bss
	.p2align 4
own:
	.zero CONTROL
at_entry:				/* x29, x30, sp */
	.zero 24
	.section .note.GNU-stack, "", %progbits
