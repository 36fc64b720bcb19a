// A minimal forward NTT for ML-KEM, as something to verify: one butterfly a clock, in registers.
// Its ports are those that the testbench of `pqntt vectors --testbench` expects.
module pqntt_dut #(
    parameter TWIDDLES = "rom/twiddles.hex"
) (
    input  logic        clk,
    input  logic        rst,
    input  logic        a_valid,
    input  logic [11:0] a_data,
    output logic        a_ready,
    output logic        out_valid,
    output logic [11:0] out_data
);
  localparam logic [23:0] Q = 3329;
  localparam logic [1:0] LOAD = 0, RUN = 1, UNLOAD = 2;

  logic [11:0] f[0:255];
  logic [11:0] zetas[0:127];
  initial $readmemh(TWIDDLES, zetas);

  logic [1:0] state;
  logic [7:0] count;  // the coefficient, or in RUN the butterfly
  logic [2:0] layer;

  wire [7:0] distance = 8'd128 >> layer;
  wire [7:0] group = count >> (3'd7 - layer);
  wire [7:0] upper = count + group * distance;
  wire [7:0] lower = upper + distance;
  wire [7:0] entry = (8'd1 << layer) + group;
  wire [23:0] u = {12'd0, f[upper]};
  wire [23:0] t = ({12'd0, zetas[entry[6:0]]} * {12'd0, f[lower]}) % Q;
  wire [23:0] sum = u + t >= Q ? u + t - Q : u + t;
  wire [23:0] difference = u >= t ? u - t : u + Q - t;

  wire running = state == RUN;

  initial
    if ($test$plusargs("vcd")) begin
      $dumpfile("run.vcd");
      $dumpvars(0, clk, running, upper, lower, sum, difference);
    end

  assign a_ready = state == LOAD;
  assign out_valid = state == UNLOAD;
  assign out_data = f[count];

  always @(posedge clk)
    if (rst) begin
      state <= LOAD;
      count <= 0;
      layer <= 0;
    end else if (running) begin
      f[upper] <= sum[11:0];
      f[lower] <= difference[11:0];
      count <= count == 127 ? 0 : count + 1;
      if (count == 127) layer <= layer == 6 ? 0 : layer + 1;
      if (count == 127 && layer == 6) state <= UNLOAD;
    end else if (state == UNLOAD || a_valid) begin
      if (state == LOAD) f[count] <= a_data;
      count <= count + 1;
      if (count == 255) state <= state == LOAD ? RUN : LOAD;
    end
endmodule
