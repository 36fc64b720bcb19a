// The address controller: which coefficients a clock takes, and which twiddles. It has no state.
//
// A clock of a transform takes all offsets that differ in a window of DIGIT bits around the bit of
// its layer. DIGIT layers share a window, and those that are left over take the lowest bits.
module pqntt_banked_addresses #(
    parameter LOG_N = 8, LAYERS = 8, LANES = 2
) (
    input  wire                     transform,
    input  wire                     inverse,
    input  wire                     pairs,     // a coefficient-wise command with a stride of 2
    input  wire [        LOG_N-1:0] count,
    input  wire [              3:0] layer,
    output wire [2*LANES*LOG_N-1:0] offsets,   // of each port
    output wire [        LOG_N-1:0] window,
    output wire [ LANES*LAYERS-1:0] entries,   // of each butterfly's twiddle ROM
    output wire [        LANES-1:0] negative   // whether the entry is taken from q
);
  localparam DIGIT = $clog2(2 * LANES), LAYER_BITS = LAYERS > 1 ? $clog2(LAYERS) : 1;
  localparam [LOG_N-1:0] ONES = {LOG_N{1'b1}}, ONE = 1;

  // The lowest bit of a layer's window
  function integer lowest(input integer s);
    lowest = LOG_N > (s / DIGIT + 1) * DIGIT ? LOG_N - (s / DIGIT + 1) * DIGIT : 0;
  endfunction

  // x, with a gap of `bits` zeros from bit `at` on
  function [LOG_N-1:0] spread(input [LOG_N-1:0] x, input integer at, input integer bits);
    spread = (x & ONES << at) << bits | x & ~(ONES << at);
  endfunction

  wire [LAYER_BITS-1:0] now = layer[LAYER_BITS-1:0];
  wire unused = ^layer;
  wire [LOG_N-1:0] windows[0:LAYERS-1];
  assign window = windows[now];

  genvar k, s;
  generate
    for (s = 0; s < LAYERS; s = s + 1) begin : layers
      assign windows[s] = ~(ONES << DIGIT) << lowest(s);
    end

    for (k = 0; k < LANES; k = k + 1) begin : lanes
      localparam [LOG_N-1:0] LANE = k;
      wire [LOG_N-1:0] uppers[0:LAYERS-1], lowers[0:LAYERS-1];
      wire [LAYERS-1:0] twiddles[0:LAYERS-1];
      for (s = 0; s < LAYERS; s = s + 1) begin : layers
        localparam PARTNER = LOG_N - 1 - s;  // the bit in which partners differ
        wire [LOG_N-1:0] inside_window = spread(LANE, PARTNER - lowest(s), 1) << lowest(s);
        assign uppers[s] = spread(count, lowest(s), DIGIT) | inside_window;
        assign lowers[s] = uppers[s] | ONE << PARTNER;
        // The inverse of a group's twiddle is minus that of the group at the layer's other end.
        wire [LOG_N-1:0] entry = ONE << s | (uppers[s] ^ {LOG_N{inverse}}) >> PARTNER + 1;
        wire unused_top = ^entry;
        assign twiddles[s] = entry[LAYERS-1:0];
      end

      // Gamma 2j is the last layer's twiddle j, and gamma 2j + 1 its negative.
      wire [LOG_N-1:0] element = count << DIGIT - 1 | LANE;
      wire [LOG_N-1:0] gamma = ONE << LAYERS - 1 | element >> 1;
      wire unused_gamma = ^gamma;

      assign offsets[2*k*LOG_N+:LOG_N] = transform ? uppers[now] : element << pairs;
      assign offsets[(2*k+1)*LOG_N+:LOG_N] = lowers[now];
      assign entries[k*LAYERS+:LAYERS] = transform ? twiddles[now] : gamma[LAYERS-1:0];
      assign negative[k] = transform ? inverse : element[0];
    end
  endgenerate
endmodule
