// A polynomial arithmetic unit after Kamel and Standaert, written by pqntt for
// @@description.
//
// An operand's address goes to its RAM in clock 0, the value is there in clock 1, and the result is
// written in the clock of the command's latency. README.md has the ports and the commands.
module pqntt_banked (
    input  wire clk,
    input  wire rst,
    // Commands
    input  wire start,
    input  wire [2:0] mode,
    input  wire [1:0] target,
    input  wire pairs,
    input  wire gammas,
    input  wire [@@address_top:0] first_a,
    input  wire [@@address_top:0] first_b,
    input  wire [@@address_top:0] first_c,
    input  wire [@@address_top:0] first_target,
    output wire busy,
    output wire done,
    // The host's access, while the unit is not busy
    input  wire [1:0] ram,
    input  wire [@@address_top:0] address,
    input  wire write,
    input  wire [@@data_top:0] write_data,
    output wire [@@data_top:0] read_data
);
  localparam LANES = @@lanes, PORTS = 2 * LANES;  // a butterfly has the ports 2k and 2k + 1
  localparam BITS = @@bits, LOG_N = @@log_n, LAYERS = @@layers;
  localparam DIGIT = $clog2(PORTS), ROW = @@row_bits, ADDRESS = ROW + DIGIT;
  localparam BUTTERFLY_LATENCY = @@butterfly_latency, MUL_LATENCY = @@mul_latency, ADD_LATENCY = @@add_latency;
  localparam INTERLOCK = @@interlock;  // 0 where no read can meet a value in flight
  localparam [2:0] @@modes;
  localparam [1:0] A = 0, B = 1, C = 2;

  // The command, from its start on
  reg [2:0] held_mode;
  reg [1:0] held_target;
  reg held_pairs, held_gammas;
  reg [ADDRESS-1:0] first[0:2], first_result;  // of a vector: the bits that its offsets leave at 0
  always @(posedge clk)
    if (start && !busy) begin
      {held_mode, held_target, held_pairs, held_gammas} <= {mode, target, pairs, gammas};
      {first[A], first[B], first[C], first_result} <= {first_a, first_b, first_c, first_target};
    end
  wire inverse = held_mode == INTT;
  wire transform = held_mode == NTT || inverse;
  wire sum = held_mode == ADD || held_mode == SUB;
  wire product = held_mode == PWM;

  wire writing;
  wire [LOG_N-1:0] count, window;
  wire [3:0] layer;
  wire [PORTS*LOG_N-1:0] offsets;
  wire [LANES*LAYERS-1:0] entries;
  wire [LANES-1:0] negative;

  pqntt_banked_control #(
      .LOG_N(LOG_N), .LAYERS(LAYERS), .DIGIT(DIGIT), .INTERLOCK(INTERLOCK),
      .BUTTERFLY_LATENCY(BUTTERFLY_LATENCY), .MUL_LATENCY(MUL_LATENCY), .ADD_LATENCY(ADD_LATENCY)
  ) control (
      .clk(clk), .rst(rst), .start(start), .start_inverse(mode == INTT),
      .transform(transform), .inverse(inverse), .sum(sum), .product(product), .pairs(held_pairs),
      .offset(offsets[0+:LOG_N]), .window(window),
      .count(count), .layer(layer), .writing(writing), .busy(busy), .done(done)
  );

  pqntt_banked_addresses #(.LOG_N(LOG_N), .LAYERS(LAYERS), .LANES(LANES)) addresses (
      .transform(transform), .inverse(inverse), .pairs(held_pairs), .count(count), .layer(layer),
      .offsets(offsets), .window(window), .entries(entries), .negative(negative)
  );

  // A coefficient-wise command uses the even ports alone, and the host port 0.
  wire [PORTS-1:0] in_use = !busy ? 1 : transform ? {PORTS{1'b1}} : {LANES{2'b01}};
  wire [PORTS*BITS-1:0] operands[0:2], results, bank_data;
  wire [PORTS*ROW-1:0] bank_rows;
  wire [PORTS-1:0] bank_written;

  pqntt_banked_writeback #(
      .PORTS(PORTS), .BITS(BITS), .LOG_N(LOG_N), .ROW(ROW),
      .BUTTERFLY_LATENCY(BUTTERFLY_LATENCY), .MUL_LATENCY(MUL_LATENCY), .ADD_LATENCY(ADD_LATENCY)
  ) writeback (
      .clk(clk), .busy(busy), .sum(sum), .product(product), .in_use(in_use),
      .first(first_result), .offsets(offsets), .results(results),
      .host_address(address), .host_data(write_data),
      .written(bank_written), .rows(bank_rows), .data(bank_data)
  );

  reg [1:0] ram_read;
  always @(posedge clk) ram_read <= ram;
  assign read_data = operands[ram_read][0+:BITS];

  genvar k;
  generate
    for (k = 0; k < 3; k = k + 1) begin : rams
      wire chosen = busy ? writing && held_target == k : write && ram == k;
      pqntt_banked_ram #(.PORTS(PORTS), .BITS(BITS), .LOG_N(LOG_N), .ROW(ROW)) memory (
          .clk(clk), .busy(busy), .in_use(in_use), .first(first[k]), .offsets(offsets),
          .host_address(address), .read_data(operands[k]),
          .write(bank_written & {PORTS{chosen}}), .write_rows(bank_rows), .write_data(bank_data)
      );
    end

    for (k = 0; k < LANES; k = k + 1) begin : units
      localparam UPPER = 2 * k * BITS, LOWER = UPPER + BITS;
      wire [BITS-1:0] twiddle;
      pqntt_banked_twiddles rom (
          .clk(clk), .entry(entries[k*LAYERS+:LAYERS]), .negative(negative[k]), .twiddle(twiddle)
      );

      //               a0       a1       z0
      // NTT, INTT     target   target   twiddle
      // PWM, MAC      C        A        B, or gamma
      // ADD, SUB      A        B
      wire [1:0] source0 = transform ? held_target : sum ? A : C;
      wire [BITS-1:0] a0 = operands[source0][UPPER+:BITS];
      wire [BITS-1:0] a1 = transform ? operands[held_target][LOWER+:BITS]
                         : sum       ? operands[B][UPPER+:BITS]
                         :             operands[A][UPPER+:BITS];
      wire [BITS-1:0] z0 = transform || held_gammas ? twiddle : operands[B][UPPER+:BITS];

      pqntt_banked_butterfly #(
          .BITS(BITS), .Q(@@bits'd@@q), .BUTTERFLY_LATENCY(BUTTERFLY_LATENCY),
          .MUL_LATENCY(MUL_LATENCY), .ADD_LATENCY(ADD_LATENCY)
      ) butterfly (
          .clk(clk), .inverse(inverse), .sum(sum), .subtract(held_mode == SUB), .product(product),
          .a0(a0), .a1(a1), .z0(z0), .b0(results[UPPER+:BITS]), .b1(results[LOWER+:BITS])
      );
    end
  endgenerate
endmodule
