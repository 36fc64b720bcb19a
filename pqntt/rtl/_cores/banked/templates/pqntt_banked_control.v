// Counts the clocks of a layer and the layers, and knows which of them are still in the pipeline.
module pqntt_banked_control #(
    parameter LOG_N = 8, LAYERS = 8, DIGIT = 2, INTERLOCK = 1,
    parameter BUTTERFLY_LATENCY = 7, MUL_LATENCY = 6, ADD_LATENCY = 3
) (
    input  wire             clk,
    input  wire             rst,
    input  wire             start,
    input  wire             start_inverse,
    // The command, from the clock after its start
    input  wire             transform,
    input  wire             inverse,
    input  wire             sum,
    input  wire             product,
    input  wire             pairs,
    // This clock of a transform takes the offsets that equal this one outside the window.
    input  wire [LOG_N-1:0] offset,
    input  wire [LOG_N-1:0] window,
    output reg  [LOG_N-1:0] count,
    output reg  [      3:0] layer,
    output wire             writing,
    output reg              busy,
    output reg              done
);
  localparam OTHERS = MUL_LATENCY > ADD_LATENCY ? MUL_LATENCY : ADD_LATENCY;
  localparam DEPTH = BUTTERFLY_LATENCY > OTHERS ? BUTTERFLY_LATENCY : OTHERS;
  localparam integer LAST = LAYERS - 1;
  localparam [LOG_N-1:0] SWEEP_END = {LOG_N{1'b1}} >> DIGIT - 1, LAYER_END = SWEEP_END >> 1;

  reg running;  // whether reads are left to issue
  reg [DEPTH:1] issued, closing;  // so many clocks ago: any read, and the command's last
  wire [BUTTERFLY_LATENCY:1] conflicts;

  wire layer_ends = count == (transform || pairs ? LAYER_END : SWEEP_END);
  wire last_layer = !transform || layer == (inverse ? 4'd0 : LAST[3:0]);
  wire last_write;
  assign {writing, last_write} = sum     ? {issued[ADD_LATENCY], closing[ADD_LATENCY]}
                               : product ? {issued[MUL_LATENCY], closing[MUL_LATENCY]}
                               :           {issued[BUTTERFLY_LATENCY], closing[BUTTERFLY_LATENCY]};
  wire issue = running && !(transform && conflicts != 0);

  wire [DEPTH:0] issued_now = {issued, issue};
  wire [DEPTH:0] closing_now = {closing, issue && layer_ends && last_layer};
  wire unused = issued_now[DEPTH] ^ closing_now[DEPTH];

  always @(posedge clk) begin
    issued  <= busy ? issued_now[DEPTH-1:0] : {DEPTH{1'b0}};
    closing <= busy ? closing_now[DEPTH-1:0] : {DEPTH{1'b0}};
    done    <= !rst && busy && last_write;
    if (rst) {busy, running} <= 2'b00;
    else if (!busy) {busy, running} <= {2{start}};
    else {busy, running} <= {!last_write, running && !closing_now[0]};

    if (!busy) begin
      count <= {LOG_N{1'b0}};
      layer <= start_inverse ? LAST[3:0] : 4'd0;
    end else if (issue) begin
      count <= layer_ends ? {LOG_N{1'b0}} : count + 1'b1;
      if (layer_ends) layer <= inverse ? layer - 1'b1 : layer + 1'b1;
    end
  end

  // Two clocks share an address if their offsets agree outside both windows.
  genvar k;
  generate
    if (INTERLOCK != 0) begin : interlock
      wire [2*LOG_N-1:0] earlier[0:BUTTERFLY_LATENCY];
      assign earlier[0] = {offset, window};
      for (k = 1; k <= BUTTERFLY_LATENCY; k = k + 1) begin : in_flight
        reg [LOG_N-1:0] its_offset, its_window;
        always @(posedge clk) {its_offset, its_window} <= earlier[k-1];
        assign earlier[k] = {its_offset, its_window};
        assign conflicts[k] = issued[k] && ((offset ^ its_offset) & ~window & ~its_window) == 0;
      end
    end else begin : no_interlock
      wire unused_places = ^{offset, window};
      assign conflicts = 0;
    end
  endgenerate
endmodule
