// The unified butterfly unit. All values are in [0, Q).
//
//   mode   b0                b1
//   NTT    a0 + a1 z0        a0 - a1 z0
//   INTT   (a0 + a1) / 2     (a0 - a1) z0 / 2
//   MAC    a0 + a1 z0
//   PWM    a1 z0
//   ADD    a0 + a1
//   SUB    a0 - a1
//
// The RAM has taken the first clock of each latency. The multiplier's path has as many registers as
// the shorter of its two users allows, each where it shortens the longest path most.
module pqntt_banked_butterfly #(
    parameter BITS = 2,
    parameter [BITS-1:0] Q = 3,
    parameter BUTTERFLY_LATENCY = 7, MUL_LATENCY = 6, ADD_LATENCY = 3
) (
    input  wire            clk,
    input  wire            inverse,
    input  wire            sum,
    input  wire            subtract,
    input  wire            product,
    input  wire [BITS-1:0] a0,
    input  wire [BITS-1:0] a1,
    input  wire [BITS-1:0] z0,
    output wire [BITS-1:0] b0,
    output wire [BITS-1:0] b1
);
  localparam SHARED = (BUTTERFLY_LATENCY < MUL_LATENCY ? BUTTERFLY_LATENCY : MUL_LATENCY) - 1;
  localparam AT_PRODUCT = SHARED >= 1 ? 1 : 0;
  localparam AT_OPERANDS = SHARED >= 2 && ADD_LATENCY > 1 ? 1 : 0;
  localparam AT_FACTORS = SHARED >= 4 + AT_OPERANDS ? 1 : 0;
  localparam IN_REDUCER = SHARED - AT_OPERANDS - AT_FACTORS - AT_PRODUCT;

  // x - y, raised by Q if it is negative
  function [BITS-1:0] minus(input [BITS-1:0] x, input [BITS-1:0] y);
    reg [BITS:0] difference;
    begin
      difference = {1'b0, x} - {1'b0, y};
      minus = difference[BITS-1:0] + (Q & {BITS{difference[BITS]}});
    end
  endfunction

  function [BITS-1:0] plus(input [BITS-1:0] x, input [BITS-1:0] y);
    reg [BITS:0] total, less;
    begin
      total = {1'b0, x} + {1'b0, y};
      less = total - {1'b0, Q};
      plus = less[BITS] ? total[BITS-1:0] : less[BITS-1:0];
    end
  endfunction

  function [BITS-1:0] half(input [BITS-1:0] x);
    half = (x >> 1) + ((Q >> 1) + 1'b1 & {BITS{x[0]}});
  endfunction

  wire [BITS-1:0] u, v, w;
  pqntt_banked_delay #(.BITS(3 * BITS), .CLOCKS(AT_OPERANDS)) operands (
      .clk(clk), .in({a0, a1, z0}), .out({u, v, w})
  );
  wire [BITS-1:0] total = plus(u, v), difference = minus(u, v);

  wire [BITS-1:0] x, y, t, kept;
  wire [2*BITS-1:0] wide;
  pqntt_banked_delay #(.BITS(2 * BITS), .CLOCKS(AT_FACTORS)) factors (
      .clk(clk), .in({inverse ? difference : v, w}), .out({x, y})
  );
  pqntt_banked_delay #(.BITS(2 * BITS), .CLOCKS(AT_PRODUCT)) multiplier (
      .clk(clk), .in({{BITS{1'b0}}, x} * {{BITS{1'b0}}, y}), .out(wide)
  );
  pqntt_banked_reducer #(.CLOCKS(IN_REDUCER)) reducer (.clk(clk), .product(wide), .residue(t));
  pqntt_banked_delay #(.BITS(BITS), .CLOCKS(SHARED - AT_OPERANDS)) beside (
      .clk(clk), .in(inverse ? total : u), .out(kept)
  );

  wire [BITS-1:0] of_butterfly, of_product, of_sum;
  pqntt_banked_delay #(.BITS(2 * BITS), .CLOCKS(BUTTERFLY_LATENCY - 1 - SHARED)) results (
      .clk(clk), .in(inverse ? {half(kept), half(t)} : {plus(kept, t), minus(kept, t)}),
      .out({of_butterfly, b1})
  );
  pqntt_banked_delay #(.BITS(BITS), .CLOCKS(MUL_LATENCY - 1 - SHARED)) products (
      .clk(clk), .in(t), .out(of_product)
  );
  pqntt_banked_delay #(.BITS(BITS), .CLOCKS(ADD_LATENCY - 1 - AT_OPERANDS)) sums (
      .clk(clk), .in(subtract ? difference : total), .out(of_sum)
  );
  assign b0 = sum ? of_sum : product ? of_product : of_butterfly;
endmodule
