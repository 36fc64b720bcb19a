// One of several words. A part-select with a variable base would be synthesized as a shifter.
module pqntt_banked_select #(
    parameter PORTS = 4, BITS = 1
) (
    input  wire [$clog2(PORTS)-1:0] choice,
    input  wire [   PORTS*BITS-1:0] words,
    output wire [         BITS-1:0] word
);
  wire [BITS-1:0] each[0:PORTS-1];
  assign word = each[choice];

  genvar k;
  generate
    for (k = 0; k < PORTS; k = k + 1) begin : split
      assign each[k] = words[k*BITS+:BITS];
    end
  endgenerate
endmodule
