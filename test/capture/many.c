// Launches one brief kernel many times.

#include "host.h"

int main(void) {
  open_device();
  cl_kernel count = kernel_of(build("kernel void count(global float *x) { *x += 1; }", ""), "count");
  cl_mem x = ramp(1, 0, 0);
  SET(count, 0, x);
  for (int turn = 0; turn < 5000; turn++) {
    launch(queue, count, 1, 1);
    if (turn % 100 == 0) clFinish(queue);
  }
  print_sum("x", x, 1);
}
