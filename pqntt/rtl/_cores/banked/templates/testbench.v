// Self-checking testbench for pqntt_banked, written by pqntt. It plays the host from commands.hex,
// where a line is action_ram_address_data:
//   1  write the data to that RAM and address
//   2  read them, and compare with the data
//   3  the address is the next command's first in that RAM, or with RAM 3 that of its result
//   4  give the command data[2:0] with that target; data[4] is `pairs`, and data[5] `gammas`
//   5  the run has ended, after as many cycles as the data says
// +vcd writes this module's signals to run.vcd, and +log the model's to signals.log.
/* verilator lint_off WIDTH */
module testbench;
  localparam PORTS = @@ports, BITS = @@bits, LOG_N = @@log_n, ROW = @@row_bits, STRIDE = @@stride;
  localparam DIGIT = $clog2(PORTS), ADDRESS = ROW + DIGIT;
  localparam COMMANDS = @@commands, PATIENCE = @@patience;

  reg clk = 0, rst = 1, start = 0, write = 0;
  reg [1:0] ram = 0;
  reg [ADDRESS-1:0] address = 0, first[0:3];
  reg [31:0] data = 0;
  wire [BITS-1:0] read_data;
  wire busy, done;

  pqntt_banked dut (
      .clk(clk), .rst(rst),
      .start(start), .mode(data[2:0]), .target(ram), .pairs(data[4]), .gammas(data[5]),
      .first_a(first[0]), .first_b(first[1]), .first_c(first[2]), .first_target(first[3]),
      .busy(busy), .done(done),
      .ram(ram), .address(address), .write(write), .write_data(data[BITS-1:0]),
      .read_data(read_data)
  );

  // The signals of pqntt's model, which numbers the ports that are in use, and shows as `read` the
  // places that the results will go to. A word has STRIDE bits for each port.
@@probes
  wire [PORTS*DIGIT-1:0] banks;
  wire [PORTS*ROW-1:0] rows;
  pqntt_banked_resolver #(.PORTS(PORTS), .LOG_N(LOG_N), .ROW(ROW)) issued (
      .busy(1'b1), .first(dut.first_result), .offsets(dut.offsets), .host_address(address),
      .banks(banks), .rows(rows)
  );
  assign {control_mode, write_enable} = {dut.held_mode, dut.writing};
  assign control_issue = dut.control.issue;
  assign control_stall = dut.control.running && !dut.control.issue;
  genvar k;
  generate
    for (k = 0; k < PORTS; k = k + 1) begin : port
      wire [DIGIT-1:0] own = dut.transform ? k : 2 * k;
      wire [DIGIT-1:0] bank = dut.writeback.banks[own*DIGIT+:DIGIT];
      assign read_bank[k*STRIDE+:STRIDE] = banks[own*DIGIT+:DIGIT];
      assign read_row[k*STRIDE+:STRIDE] = rows[own*ROW+:ROW];
      assign write_bank[k*STRIDE+:STRIDE] = bank;
      assign write_row[k*STRIDE+:STRIDE] = dut.bank_rows[bank*ROW+:ROW];
      assign write_data[k*STRIDE+:STRIDE] = dut.bank_data[bank*BITS+:BITS];
    end
  endgenerate

  always #5 clk = !clk;

  reg [71:0] commands[0:COMMANDS-1];
  reg [3:0] action, place;
  reg [31:0] number;
  integer line, cycles = 0, total = 0, words = 0, faults = 0, log = 0;

  // Inputs change and outputs are read at the falling edge.
  task run;
    begin
      start = 1;
      @(negedge clk) start = 0;
      while (done !== 1'b1 && cycles < PATIENCE) begin
        if (log != 0) $fdisplay(log, "@@log_format",
          @@log_wires);
        cycles = cycles + 1;
        @(negedge clk);
      end
    end
  endtask

  task compare;
    begin
      @(negedge clk) words = words + 1;
      if (read_data !== data[BITS-1:0]) begin
        faults = faults + 1;
        if (faults <= 10)
          $display("FAULT in command %0d: RAM %0d has %h at %0d, not %h", line + 1, ram, read_data,
                   address, data[BITS-1:0]);
      end
    end
  endtask

  task end_run;
    begin
      if (log != 0) $fdisplay(log, "end");
      if (cycles != data) begin
        faults = faults + 1;
        $display("FAULT in command %0d: %0d cycles, not %0d", line + 1, cycles, data);
      end
      total = total + cycles;
      cycles = 0;
    end
  endtask

  initial begin
    $readmemh("commands.hex", commands);
@@open_logs
    @(posedge clk);
    @(negedge clk) rst = 0;
    for (line = 0; line < COMMANDS; line = line + 1) begin
      {action, place, number, data} = commands[line];
      ram = place;
      address = number;
      write = action === 1;
      case (action)
        1: @(negedge clk);
        2: compare;
        3: first[ram] = address;
        4: run;
        5: end_run;
        default: $fatal(1, "FAIL: command %0d of commands.hex is missing or unknown", line + 1);
      endcase
    end
    if (log != 0) $fclose(log);
    if (faults != 0) $fatal(1, "FAIL: %0d faults", faults);
    $display("PASS: %0d words right, %0d cycles", words, total);
    $finish;
  end
endmodule
