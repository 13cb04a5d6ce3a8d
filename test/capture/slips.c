// Kernels whose wrong edits a careless capture would pass, and whose right edits it would fail.

#include "host.h"

enum { N = 4096 };

static const char *source =
    "kernel void add(global float *sum, global const float *x) { sum[get_global_id(0)] += x[get_global_id(0)]; }\n"
    "kernel void once(global float *total, global const float *x) { total[get_global_id(0)] += 2 * x[get_global_id(0)]; }\n"
    "kernel void third(global char *to, global const char *from) {\n"
    "  ((global float *)to)[get_global_id(0)] = ((global const float *)from)[get_global_id(0)] / 3;\n"
    "}\n"
    "kernel void grey(global uchar *out, global const float *x) { out[get_global_id(0)] = convert_uchar_sat_rte(x[get_global_id(0)] / 7.0f); }\n"
    "kernel void pairs(global int *keys, global int *values, global int *count) {\n"
    "  int i = get_global_id(0), at = atomic_inc(count);\n"
    "  keys[at] = i, values[at] = 3 * i;\n"
    "}\n"
    "kernel void mask(global uchar *above, global const float *x) { above[get_global_id(0)] = x[get_global_id(0)] > 900.0f; }\n"
    "kernel void modes(global float *y, global const float *x, int mode) { y[get_global_id(0)] = x[get_global_id(0)] + (mode == 2 ? 5 : 0); }\n"
    "kernel void partial(global float *sums, global const float *x, local float *all, int launch) {\n"
    "  float own = 0;\n"
    "  for (int i = 256 * get_group_id(0) + get_local_id(0); i < 256 * (get_group_id(0) + 1); i += get_local_size(0)) own += x[i];\n"
    "  all[get_local_id(0)] = own;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  for (int k = 1; k < get_local_size(0); k++) own += all[k];\n"
    "  if (get_local_id(0) == 0) sums[get_group_id(0)] = own + launch;\n"
    "}\n";

static cl_mem zeros(size_t bytes) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, calloc(1, bytes), &status);
}

static cl_kernel with(cl_program program, const char *name, cl_mem first, cl_mem second) {
  cl_kernel kernel = kernel_of(program, name);
  SET(kernel, 0, first);
  SET(kernel, 1, second);
  return kernel;
}

int main(void) {
  open_device();
  cl_program program = build(source, "");
  cl_mem x = ramp(N, 1.1f, CL_MEM_READ_ONLY), sum = zeros(4 * N), sums = zeros(4 * N / 256);
  cl_kernel add = with(program, "add", sum, x);
  launch(queue, add, 0, 0);
  for (int turn = 0; turn < 9; turn++) launch(queue, add, turn % 3 ? N / 2 : N, 0);
  launch(queue, with(program, "once", zeros(4 * N), x), N, 0);
  launch(queue, with(program, "third", zeros(4 * N), x), N, 0);
  launch(queue, with(program, "grey", zeros(N), x), N, 0);

  launch(queue, with(program, "mask", zeros(N), x), N, 0);
  cl_kernel modes = with(program, "modes", zeros(4 * N), x);
  for (int turn = 0; turn < 10; turn++) {
    int mode = turn % 3;
    SET(modes, 2, mode);
    launch(queue, modes, N, 0);
  }

  cl_kernel pairs = with(program, "pairs", zeros(4 * N), zeros(4 * N));
  cl_mem count = zeros(4);
  SET(pairs, 2, count);
  launch(queue, pairs, N, 16);

  cl_kernel partial = with(program, "partial", sums, x);
  MUST(clSetKernelArg(partial, 2, 64 * sizeof(float), NULL));
  for (int turn = 0; turn < 2; turn++) {
    SET(partial, 3, turn);
    launch(queue, partial, N / 4, 64);
  }
  print_sum("sum", sum, N);
  print_sum("sums", sums, N / 256);
}
