// Two buffers take turns as a solver's state, and only its change is read back. The first launch is refused.

#include "host.h"

enum { N = 512 };

int main(void) {
  open_device();
  cl_kernel relax = kernel_of(build("kernel void relax(global float *next, global const float *now, global float *change, image1d_buffer_t load) {\n"
                                    "  int i = get_global_id(0);\n"
                                    "  float v = now[i] / 2 + read_imagef(load, i).x;\n"
                                    "  next[i] = v;\n"
                                    "  change[i] = v - now[i];\n"
                                    "}\n", ""), "relax");
  cl_mem states[] = {ramp(N, 1, 0), ramp(N, 2, 0)}, change = ramp(N, 0, 0);
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = N, .buffer = ramp(N, 7, 0)};
  cl_mem load = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_R, CL_FLOAT}, &shape, NULL, &status);
  SET(relax, 2, change);
  SET(relax, 3, load);
  for (int turn = 0; turn < 6; turn++) {
    SET(relax, 0, states[turn % 2]);
    SET(relax, 1, states[1 - turn % 2]);
    if (turn == 0) printf("%d\n", clEnqueueNDRangeKernel(queue, relax, 1, NULL, &(size_t){N}, &(size_t){1 << 20}, 0, NULL, NULL));
    launch(queue, relax, N, 16);
    print_sum("change", change, N);
  }
}
