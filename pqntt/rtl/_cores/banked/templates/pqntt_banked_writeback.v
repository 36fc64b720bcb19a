// The write-address ring: a result's offset waits for it, and both then go to its bank.
module pqntt_banked_writeback #(
    parameter PORTS = 4, BITS = 1, LOG_N = 8, ROW = 10,
    parameter BUTTERFLY_LATENCY = 7, MUL_LATENCY = 6, ADD_LATENCY = 3,
    parameter DIGIT = $clog2(PORTS), ADDRESS = ROW + DIGIT
) (
    input  wire                   clk,
    input  wire                   busy,
    input  wire                   sum,
    input  wire                   product,
    input  wire [      PORTS-1:0] in_use,
    input  wire [    ADDRESS-1:0] first,
    input  wire [PORTS*LOG_N-1:0] offsets,       // in the clock of the read
    input  wire [ PORTS*BITS-1:0] results,       // in the clock of the write
    input  wire [    ADDRESS-1:0] host_address,
    input  wire [       BITS-1:0] host_data,
    // By bank
    output wire [      PORTS-1:0] written,
    output wire [  PORTS*ROW-1:0] rows,
    output wire [ PORTS*BITS-1:0] data
);
  // The ring turns in every clock of a command. The last clock of the wait is a register's.
  localparam OTHERS = MUL_LATENCY > ADD_LATENCY ? MUL_LATENCY : ADD_LATENCY;
  localparam DEPTH = BUTTERFLY_LATENCY > OTHERS ? BUTTERFLY_LATENCY : OTHERS;
  localparam PLACE = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam integer BUTTERFLY_WAIT = BUTTERFLY_LATENCY - 1;
  localparam integer MUL_WAIT = MUL_LATENCY - 1, ADD_WAIT = ADD_LATENCY - 1;
  localparam SOME_ARE_DIRECT = BUTTERFLY_WAIT == 0 || MUL_WAIT == 0 || ADD_WAIT == 0;

  (* ram_style = "distributed" *) reg [PORTS*LOG_N-1:0] ring[0:2**PLACE-1];
  reg [PLACE-1:0] place;
  reg [PORTS*LOG_N-1:0] due;
  wire [PLACE-1:0] waiting = sum     ? ADD_WAIT[PLACE-1:0]
                           : product ? MUL_WAIT[PLACE-1:0]
                           :           BUTTERFLY_WAIT[PLACE-1:0];
  wire [PLACE-1:0] oldest = place - waiting;
  always @(posedge clk) begin
    place <= busy ? place + 1'b1 : {PLACE{1'b0}};
    ring[place] <= offsets;
    due <= SOME_ARE_DIRECT && waiting == 0 ? offsets : ring[oldest];
  end

  wire [PORTS*DIGIT-1:0] banks;
  wire [PORTS*ROW-1:0] port_rows;
  wire [PORTS-1:0] unused;
  pqntt_banked_resolver #(.PORTS(PORTS), .LOG_N(LOG_N), .ROW(ROW)) resolver (
      .busy(busy), .first(first), .offsets(due), .host_address(host_address),
      .banks(banks), .rows(port_rows)
  );

  wire [BITS-1:0] first_data = busy ? results[0+:BITS] : host_data;
  wire [PORTS*BITS-1:0] port_data = {results[PORTS*BITS-1:BITS], first_data};
  pqntt_banked_crossbar #(.PORTS(PORTS), .BITS(ROW)) to_rows (
      .in_use(in_use), .banks(banks), .by_port(port_rows), .by_bank(rows), .named(written)
  );
  pqntt_banked_crossbar #(.PORTS(PORTS), .BITS(BITS)) to_data (
      .in_use(in_use), .banks(banks), .by_port(port_data), .by_bank(data), .named(unused)
  );
endmodule
