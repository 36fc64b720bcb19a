/* One segment at 0x10000. The simulator sets sp and ra, so a program needs no start-up code. */
ENTRY(main)
PHDRS { all PT_LOAD; }
SECTIONS {
  . = 0x10000;
  .text : { *(.text .text.*) } :all
  .data : { *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.*) } :all
  .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) } :all
  /DISCARD/ : { *(.comment .riscv.attributes .eh_frame .note.*) }
}
