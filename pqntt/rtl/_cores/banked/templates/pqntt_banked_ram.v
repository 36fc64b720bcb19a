// One of the three RAMs: a bank for each port, with one read and one write port. A value follows
// its address by one clock. The unit never uses a value that it reads in the clock of its write.
module pqntt_banked_ram #(
    parameter PORTS = 4, BITS = 1, LOG_N = 8, ROW = 10,
    parameter DIGIT = $clog2(PORTS), ADDRESS = ROW + DIGIT
) (
    input  wire                   clk,
    // Reads, by port
    input  wire                   busy,
    input  wire [      PORTS-1:0] in_use,
    input  wire [    ADDRESS-1:0] first,
    input  wire [PORTS*LOG_N-1:0] offsets,
    input  wire [    ADDRESS-1:0] host_address,
    output wire [ PORTS*BITS-1:0] read_data,
    // Writes, by bank
    input  wire [      PORTS-1:0] write,
    input  wire [  PORTS*ROW-1:0] write_rows,
    input  wire [ PORTS*BITS-1:0] write_data
);
  wire [PORTS*DIGIT-1:0] banks;
  wire [PORTS*ROW-1:0] port_rows, read_rows;
  wire [PORTS*BITS-1:0] words;
  wire [PORTS-1:0] unused;

  pqntt_banked_resolver #(.PORTS(PORTS), .LOG_N(LOG_N), .ROW(ROW)) resolver (
      .busy(busy), .first(first), .offsets(offsets), .host_address(host_address),
      .banks(banks), .rows(port_rows)
  );
  pqntt_banked_crossbar #(.PORTS(PORTS), .BITS(ROW)) rows (
      .in_use(in_use), .banks(banks), .by_port(port_rows), .by_bank(read_rows), .named(unused)
  );

  reg [PORTS*DIGIT-1:0] banks_read;
  always @(posedge clk) banks_read <= banks;

  genvar k;
  generate
    for (k = 0; k < PORTS; k = k + 1) begin : bank
      (* ram_style = "block", no_rw_check *) reg [BITS-1:0] cells[0:2**ROW-1];
      reg [BITS-1:0] word;
      always @(posedge clk) begin
        if (write[k]) cells[write_rows[k*ROW+:ROW]] <= write_data[k*BITS+:BITS];
        word <= cells[read_rows[k*ROW+:ROW]];
      end
      assign words[k*BITS+:BITS] = word;

      pqntt_banked_select #(.PORTS(PORTS), .BITS(BITS)) to_port (
          .choice(banks_read[k*DIGIT+:DIGIT]), .words(words), .word(read_data[k*BITS+:BITS])
      );
    end
  endgenerate
endmodule
