// One butterfly's twiddle ROM. Entry 2^s + g serves group g of layer s, and follows by one clock.
module pqntt_banked_twiddles (
    input  wire clk,
    input  wire [@@entry_top:0] entry,
    input  wire negative,
    output wire [@@data_top:0] twiddle
);
  reg [@@data_top:0] word;
  reg negated;
  assign twiddle = negated ? @@bits'd@@q - word : word;

  always @(posedge clk) begin
    negated <= negative;
    (* rom_style = "logic" *)
    case (entry)
@@entries
    endcase
  end
endmodule
