// Verilator's side of rtl.py: a plain clock loop, without the testbench's delays.
// Arguments: a control word and a number of runs. The RAMs' words come on stdin.
// Prints the cycles of all runs and their seconds.
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "Vpqntt_cru.h"

int main(int, char** argv) {
  Vpqntt_cru core;
  auto tick = [&] {
    core.clk = 0;
    core.eval();
    core.clk = 1;
    core.eval();
  };
  core.rst = 1;
  tick();
  core.rst = 0;
  unsigned ram, address;
  unsigned long long data;
  while (scanf("%u %u %llu", &ram, &address, &data) == 3) {
    core.mem_select = ram, core.mem_addr = address, core.mem_wdata = data, core.mem_we = 1;
    tick();
  }
  core.mem_we = 0;

  long cycles = 0;
  auto start = std::chrono::steady_clock::now();
  for (int run = 0; run < atoi(argv[2]); run++) {
    core.control_wdata = atoi(argv[1]), core.control_we = 1;
    tick();
    core.control_we = 0;
    for (cycles++; !(core.status & 2); cycles++) tick();
    tick();
  }
  std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  printf("%ld %f\n", cycles, seconds.count());
}
