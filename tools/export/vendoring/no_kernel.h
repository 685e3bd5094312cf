/* All that a .S file holds on a machine that it is not for. Without these notes, even an empty ELF object would make
 * the program's stack executable, and switch off its protection of the control flow. */
#if defined(__ELF__) && !defined(QK_NO_STACK_NOTES)
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
	.section .note.gnu.property, "a", %note
	.balign __SIZEOF_POINTER__
	.long 4, 8 + __SIZEOF_POINTER__, 5
	.asciz "GNU"
#ifdef __aarch64__
	.long 0xc0000000, 4, 3
#else
	.long 0xc0000002, 4, 3
#endif
	.balign __SIZEOF_POINTER__
#endif
	.section .note.GNU-stack, "", %progbits
#endif
