// picorv32.v on a memory that answers after WAIT clocks. It loads memory.hex and runs to an ebreak.
// With +log it writes the clock and address of each instruction, and at the end the memory.
module bench #(parameter FAST_MUL = 1, BARREL = 0, TWO_STAGE = 1, WAIT = 0);
  reg clk = 0, resetn = 0;
  reg [31:0] memory [0:(1 << 18) - 1];
  integer cycle = 0, waited = 0, log = 0, lane;
  wire trap, valid;
  wire [31:0] address, wdata;
  wire [3:0] wstrb;
  wire [17:0] index = {address[30:28], address[16:2]};
  wire ready = valid && waited == WAIT;

  picorv32 #(
    .ENABLE_FAST_MUL(FAST_MUL), .ENABLE_MUL(!FAST_MUL), .ENABLE_DIV(1), .REGS_INIT_ZERO(1),
    .BARREL_SHIFTER(BARREL), .TWO_STAGE_SHIFT(TWO_STAGE)
  ) core (
    .clk(clk), .resetn(resetn), .trap(trap), .mem_valid(valid), .mem_ready(ready),
    .mem_addr(address), .mem_wdata(wdata), .mem_wstrb(wstrb), .mem_rdata(memory[index]),
    .pcpi_wr(1'b0), .pcpi_rd(32'b0), .pcpi_wait(1'b0), .pcpi_ready(1'b0), .irq(32'b0)
  );

  initial begin
    $readmemh("memory.hex", memory);
    if ($test$plusargs("log")) log = $fopen("log.txt");
  end

  always #5 clk = !clk;

  always @(posedge clk) begin
    cycle <= cycle + 1;
    resetn <= cycle > 2;
    waited <= valid && !ready ? waited + 1 : 0;
    if (ready && wstrb != 0)
      for (lane = 0; lane < 4; lane = lane + 1)
        if (wstrb[lane]) memory[index][8 * lane +: 8] <= wdata[8 * lane +: 8];
    if (log != 0 && resetn && core.launch_next_insn) $fdisplay(log, "%0d %0d", cycle, core.next_pc);
    if (resetn && trap || cycle > 50_000_000) begin
      if (log != 0) begin
        $fclose(log);
        $writememh("after.hex", memory, 5 << 15, (5 << 15) + 4095);  // from 0x50000000
      end
      $finish;
    end
  end
endmodule
