// A delay line of CLOCKS registers, without reset. With 0 it is a wire.
module pqntt_banked_delay #(
    parameter BITS = 1, CLOCKS = 1
) (
    input  wire            clk,
    input  wire [BITS-1:0] in,
    output wire [BITS-1:0] out
);
  generate
    if (CLOCKS == 0) begin : no_register
      wire unused = clk;
      assign out = in;
    end else begin : registers
      reg [CLOCKS*BITS-1:0] stages;
      wire [(CLOCKS+1)*BITS-1:0] line = {stages, in};
      always @(posedge clk) stages <= line[CLOCKS*BITS-1:0];
      assign out = line[CLOCKS*BITS+:BITS];
    end
  endgenerate
endmodule
