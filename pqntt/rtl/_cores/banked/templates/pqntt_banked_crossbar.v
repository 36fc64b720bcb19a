// From the ports to their banks. No two ports that are in use may name the same bank.
module pqntt_banked_crossbar #(
    parameter PORTS = 4, BITS = 1, DIGIT = $clog2(PORTS)
) (
    input  wire [      PORTS-1:0] in_use,
    input  wire [PORTS*DIGIT-1:0] banks,
    input  wire [ PORTS*BITS-1:0] by_port,
    output wire [ PORTS*BITS-1:0] by_bank,
    output wire [      PORTS-1:0] named     // whether any port names the bank
);
  genvar bank;
  generate
    for (bank = 0; bank < PORTS; bank = bank + 1) begin : to_bank
      reg [DIGIT-1:0] source;
      reg found;
      integer port;
      always @* begin
        {found, source} = 0;
        for (port = 0; port < PORTS; port = port + 1)
          if (in_use[port] && banks[port*DIGIT+:DIGIT] == bank)
            {found, source} = {1'b1, source | port[DIGIT-1:0]};
      end
      pqntt_banked_select #(.PORTS(PORTS), .BITS(BITS)) select (
          .choice(source), .words(by_port), .word(by_bank[bank*BITS+:BITS])
      );
      assign named[bank] = found;
    end
  endgenerate
endmodule
