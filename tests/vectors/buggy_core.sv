// A pipelined forward NTT for ML-KEM, one butterfly a clock. -DBUG=1 to 7 gives it an ordinary bug.
`ifndef BUG
`define BUG 0
`endif
module pqntt_dut (
    input  logic        clk,
    input  logic        rst,
    input  logic        a_valid,
    input  logic [11:0] a_data,
    output logic        a_ready,
    output logic        out_valid,
    output logic [11:0] out_data
);
  localparam Q = 3329, BUG = `BUG;
  localparam LOAD = 0, RUN = 1, UNLOAD = 2;

  logic [11:0] memory[0:255], rom[0:127];
  initial $readmemh("rom/twiddles.hex", rom);

  // Addresses. A layer issues for 128 clocks, and drains for 4.
  logic [1:0] state;
  logic [8:0] count;
  logic [2:0] layer;
  wire  [7:0] distance = 128 >> layer;
  wire  [6:0] group = count[6:0] >> (7 - layer);
  wire  [7:0] upper = (group << (8 - layer)) + (count[6:0] & (distance - 1));
  wire  [7:0] lower = upper + distance + (BUG == 3 && layer == 3);
  wire  [6:0] entry = (1 << layer) + group + (BUG == 2 && layer == 4);
  wire        issue = state == RUN && count < (BUG == 7 && layer == 2 ? 127 : 128);

  // One clock later: Barrett's multiplication.
  logic valid1;
  logic [7:0] upper1, lower1;
  logic [11:0] u1, v1, w1, stale_w;
  wire [23:0] product = v1 * (BUG == 1 ? stale_w : w1);
  wire [36:0] scaled = product * 37'd5039;
  wire [12:0] remainder = product - scaled[36:24] * Q;

  // Two clocks later: the sum and the difference, which are written.
  logic valid2;
  logic [7:0] upper2, lower2;
  logic [11:0] u2, t2;
  wire [12:0] total = BUG == 4 ? (u2 + t2) & 13'hfff : u2 + t2;
  wire [11:0] sum = (BUG == 5 ? total > Q : total >= Q) ? total - Q : total;
  wire [11:0] difference = u2 >= t2 ? u2 - t2 : u2 + Q - t2;

  assign a_ready = state == LOAD;

  always @(posedge clk)
    if (rst) begin
      {state, count, layer, valid1, valid2, out_valid} <= 0;
      {w1, stale_w} <= {2{rom[1]}};
    end else begin
      {valid1, upper1, lower1, u1, v1} <= {issue, upper, lower, memory[upper], memory[lower]};
      if (issue) w1 <= rom[entry];
      stale_w <= w1;
      {valid2, upper2, lower2, u2} <= {valid1, upper1, lower1, u1};
      t2 <= BUG != 6 && remainder >= Q ? remainder - Q : remainder;
      if (valid2) memory[upper2] <= sum;
      if (valid2) memory[lower2] <= difference;

      out_valid <= state == UNLOAD;
      out_data  <= memory[count];
      if (state == LOAD && a_valid) memory[count] <= a_data;
      if (state != LOAD || a_valid) count <= count + 1;
      if (state == RUN && count == 131) begin
        count <= 0;
        layer <= layer == 6 ? 0 : layer + 1;
        if (layer == 6) state <= UNLOAD;
      end else if (count == 255 && (state == UNLOAD || a_valid)) begin
        count <= 0;
        state <= state == LOAD ? RUN : LOAD;
      end
    end

  // Each write with its time, against which a test holds what the checker says.
  int log;
  initial begin
    log = $fopen("writes.log");
    $dumpfile("run.vcd");
    $dumpvars(1, pqntt_tb.dut);
  end
  always @(posedge clk)
    if (valid2) $fdisplay(log, "%0d %0d %0d %0d %0d", $time, upper2, sum, lower2, difference);
endmodule
