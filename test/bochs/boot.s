/* From the BIOS to long mode, and the ways into and out of the monitor. The image begins with this file. */
	.set PML4, 0x1000
	.set PDPT, 0x2000
	.set LOW_PAGES, 0x3000
	.set WINDOW_PAGES, 0x4000
	.set STACK, 0x90000

	.section .boot, "ax"
	.code16
	.globl boot
boot:
	xor %ax, %ax
	mov %ax, %ds
	mov $rest_of_image, %si
	mov $0x42, %ah
	int $0x13
	cli
	cld
	mov $2, %al		/* address line 20 */
	out %al, $0x92

/* The first 2 MiB map to themselves, and all memory appears again at 1 GiB. Neither is open to the program. */
	xor %ax, %ax
	mov %ax, %es
	mov $PML4, %di
	mov $4 * 4096, %cx
	rep stosb
	movw $PDPT + 7, PML4
	movw $LOW_PAGES + 7, PDPT
	movw $WINDOW_PAGES + 3, PDPT + 8
	mov $0x83, %eax
	mov %eax, LOW_PAGES
	mov $WINDOW_PAGES, %di
1:	mov %eax, (%di)
	add $1 << 21, %eax
	add $8, %di
	cmp $WINDOW_PAGES + 4096, %di
	jne 1b

	mov $0x40620, %eax	/* OSXSAVE, OSXMMEXCPT, OSFXSR, PAE */
	mov %eax, %cr4
	mov $PML4, %eax
	mov %eax, %cr3
	mov $0xc0000080, %ecx
	mov $0x101, %eax	/* long mode, and the instruction syscall */
	xor %edx, %edx
	wrmsr
	lgdt segments
	mov $0x80000033, %eax	/* paging, protection, a floating-point unit */
	mov %eax, %cr0
	ljmp $0x08, $long_mode

	.p2align 3
rest_of_image:
	.short 16, 63, 0x7e00, 0
	.quad 1
gdt:
	.quad 0
	.quad 0x00209a0000000000, 0x0000920000000000	/* the monitor's code and data */
	.quad 0x0000f20000000000, 0x0020fa0000000000	/* the program's data and code */
	.short 103, task, 0x8900, 0, 0, 0, 0, 0
segments:
	.short . - gdt - 1
	.long gdt
task:
	.zero 36
	.quad STACK		/* for every exception */
	.zero 60
	.org 510
	.short 0xaa55

	.code64
long_mode:
	mov $0x10, %eax
	mov %eax, %ss
	mov $STACK, %esp
	mov $0x28, %eax
	ltr %ax
	mov $bss_start, %edi
	mov $bss_bytes, %ecx
	xor %eax, %eax
	rep stosb
	call start

/* Sixteen bytes for each exception. None returns. */
	.p2align 4
	.globl exception_entries
exception_entries:
	.set number, 0
	.rept 32
	mov $number, %edi
	jmp exception
	.p2align 4
	.set number, number + 1
	.endr
exception:
	cld
	mov STACK - 40, %rsi
	mov STACK - 16, %rdx
	mov $STACK, %esp
	call on_exception

	.globl system_call_entry
system_call_entry:
	mov %rsp, STACK - 8
	mov $STACK - 16, %esp
	.irp r, rcx, r11, r9, r8, r10, rdx, rsi, rdi
	push %\r
	.endr
	mov %rax, %rdi
	mov %rsp, %rsi
	call system_call
	.irp r, rdi, rsi, rdx, r10, r8, r9, r11, rcx
	pop %\r
	.endr
	mov STACK - 8, %rsp
	sysretq

/* void enter_program(uint64_t code, uint64_t stack, uint64_t argument) */
	.globl enter_program
enter_program:
	mov %rdi, %rcx
	mov %rsi, %rsp
	mov %rdx, %rdi
	xor %edx, %edx
	mov $2, %r11d
	sysretq

	.section .note.GNU-stack, "", @progbits
