// Where each port's coefficient lives: the bank is the sum of its address's digits, and the row is
// the address without its lowest digit. While the unit is not busy, port 0 is the host's.
module pqntt_banked_resolver #(
    parameter PORTS = 4, LOG_N = 8, ROW = 10,
    parameter DIGIT = $clog2(PORTS), ADDRESS = ROW + DIGIT
) (
    input  wire                   busy,
    input  wire [    ADDRESS-1:0] first,
    input  wire [PORTS*LOG_N-1:0] offsets,
    input  wire [    ADDRESS-1:0] host_address,
    output wire [PORTS*DIGIT-1:0] banks,
    output wire [  PORTS*ROW-1:0] rows
);
  function [DIGIT-1:0] digit_sum(input [ADDRESS-1:0] digits);
    reg [ADDRESS-1:0] rest;
    integer at;
    begin
      digit_sum = 0;
      rest = digits;
      for (at = 0; at < ADDRESS; at = at + DIGIT) begin
        digit_sum = digit_sum + rest[DIGIT-1:0];
        rest = rest >> DIGIT;
      end
    end
  endfunction

  genvar k;
  generate
    for (k = 0; k < PORTS; k = k + 1) begin : ports
      wire [ADDRESS-1:0] own = first | {{ADDRESS - LOG_N{1'b0}}, offsets[k*LOG_N+:LOG_N]};
      wire [ADDRESS-1:0] address = k == 0 && !busy ? host_address : own;
      assign banks[k*DIGIT+:DIGIT] = digit_sum(address);
      assign rows[k*ROW+:ROW] = address[DIGIT+:ROW];
    end
  endgenerate
endmodule
