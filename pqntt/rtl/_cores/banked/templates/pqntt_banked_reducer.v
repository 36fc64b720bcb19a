// Truncated Barrett reduction (Kamel and Standaert, Algorithm 1), by shifts and adders.
//
// The quotient is short by at most @@subtractions, so as many corrections follow; the paper has one.
module pqntt_banked_reducer #(
    parameter CLOCKS = 2
) (
    input  wire clk,
    input  wire [@@product_top:0] product,  // below Q^2
    output wire [@@data_top:0] residue
);
  localparam BITS = @@bits, CORRECTIONS = @@subtractions, LOW = @@low_bits;  // the remainder's bits
  localparam [LOW-1:0] Q = @@low_bits'd@@q;
  localparam AT_QUOTIENT = CLOCKS >= 1 ? 1 : 0, AT_REMAINDER = CLOCKS >= 3 ? 1 : 0;

  // The top of the product, times floor(4^BITS / Q)
  wire [2*BITS+2:0] v = {{BITS + 2{1'b0}}, product[2*BITS-1:BITS-1]};
  wire [2*BITS+2:0] scaled = @@times_mu;
  wire unused = ^scaled;

  wire [LOW-1:0] w, low;
  pqntt_banked_delay #(.BITS(2 * LOW), .CLOCKS(AT_QUOTIENT)) quotient (
      .clk(clk), .in({scaled[BITS+1+:LOW], product[LOW-1:0]}), .out({w, low})
  );

  wire [LOW-1:0] remainder;
  pqntt_banked_delay #(.BITS(LOW), .CLOCKS(AT_REMAINDER)) subtraction (
      .clk(clk), .in(low - (@@times_q)), .out(remainder)
  );

  reg [LOW-1:0] corrected;
  reg [LOW:0] less;
  integer k;
  always @* begin
    corrected = remainder;
    for (k = 0; k < CORRECTIONS; k = k + 1) begin
      less = {1'b0, corrected} - {1'b0, Q};
      if (!less[LOW]) corrected = less[LOW-1:0];
    end
  end

  pqntt_banked_delay #(.BITS(BITS), .CLOCKS(CLOCKS - AT_QUOTIENT - AT_REMAINDER)) result (
      .clk(clk), .in(corrected[BITS-1:0]), .out(residue)
  );
endmodule
