/* The monitor as the BIOS and boot.s load it: 64 sectors at 0x7c00. */
OUTPUT_FORMAT(binary)
SECTIONS
{
    . = 0x7c00;
    .image : { *(.boot) *(.text*) *(.rodata*) *(.data*) }
    ASSERT(. <= 0x7c00 + 64 * 512, "the monitor has outgrown its sectors")
    .bss : { *(.bss*) }
    bss_start = ADDR(.bss);
    bss_bytes = SIZEOF(.bss);
    /DISCARD/ : { *(*) }
}
