/* Code and data from 0x10000. The simulator sets sp and ra, so a program needs no start-up code. */
ENTRY(main)
PHDRS { code PT_LOAD; data PT_LOAD; }
SECTIONS {
  . = 0x10000;
  .text : { *(.text .text.* .rodata .rodata.* .srodata .srodata.*) } :code
  .data : { *(.data .data.* .sdata .sdata.*) } :data
  .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) } :data
  /DISCARD/ : { *(.comment .riscv.attributes .eh_frame .note.*) }
}
