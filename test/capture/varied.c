// Launches kernels in many of the ways that programs do. Its argument is the folder of the kernels' headers.

#include "host.h"
#include <pthread.h>

enum { N = 256 };

static const char *sources[] = {
  "#include <real.h>\n",
  "kernel void scale(global real *out, global real *in, real by, ulong time, int2 shift) {\n"
  "  size_t i = get_global_id(0);\n"
  "  out[i] = TWICE(in[i]) * by + BIAS + (time >> 60) + shift.y + MASK;\n"
  "}\n"
  "kernel void nudge(global float *data, global const float *same) { data[get_global_id(0)] += 1e-4f; }\n"
  "kernel void total(global float *sums, global const float *in, local float *spare) {\n"
  "  spare[get_local_id(0)] = in[get_global_id(0)];\n"
  "  barrier(CLK_LOCAL_MEM_FENCE);\n"
  "  float sum = 0;\n"
  "  for (int k = 0; k < get_local_size(0); k++) sum += spare[k];\n"
  "  if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;\n"
  "}\n",
  "kernel void sample(read_only image2d_t in, sampler_t how, write_only image2d_t out) {\n"
  "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
  "  write_imagef(out, at, read_imagef(in, how, convert_float2(at) / 5) * (float4)(1, 2, 3, 4));\n"
  "}\n"
  "kernel void count(global uint *bins, constant float3 *points) {\n"
  "  bins[get_global_id(0)] += (uint)points[get_global_id(0)].z;\n"
  "}\n"
  "not part of the source",
};

static cl_program program;

static void *count_on_own_queue(void *bins) {
  cl_queue_properties unordered[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  cl_command_queue own = clCreateCommandQueueWithProperties(context, device, unordered, NULL);
  cl_kernel kernel = clCreateKernel(program, "count", NULL);
  cl_mem points = ramp(4 * N, 1, CL_MEM_HOST_NO_ACCESS);
  MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), bins));
  SET(kernel, 1, points);
  for (int turn = 0; turn < 25; turn++) {
    launch(own, kernel, N, 0);
    MUST(clFinish(own));
  }
  return NULL;
}

static void run_images(void) {
  unsigned char pixels[8 * 4 * 4];
  for (size_t at = 0; at < sizeof pixels; at++) pixels[at] = at * 37;
  cl_image_format bytes = {CL_BGRA, CL_UNORM_INT8}, floats = {CL_RGBA, CL_FLOAT};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 4};
  cl_mem in = clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &bytes, &shape, pixels, &status);
  cl_mem out = clCreateImage(context, CL_MEM_WRITE_ONLY, &floats, &shape, NULL, &status);
  cl_sampler how = clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, &status);
  cl_kernel kernel = kernel_of(program, "sample");
  SET(kernel, 0, in), SET(kernel, 1, how), SET(kernel, 2, out);
  MUST(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){8, 4}, (size_t[]){4, 2}, 0, NULL, NULL));
}

int main(int count, char **arguments) {
  open_device();
  char options[4096];
  snprintf(options, sizeof options, "-I %s -D BIAS=0.5f -DMASK=0x10 -DFLAG -DEMPTY= -DODD=a:#${b} -cl-mad-enable", arguments[1]);
  size_t lengths[] = {0, 0, strstr(sources[2], "not part") - sources[2]};
  program = clCreateProgramWithSource(context, 3, sources, lengths, &status);
  MUST(clBuildProgram(program, 1, &device, options, NULL, NULL));

  // Two sub-buffers of one buffer, and a launch that starts at an offset.
  cl_mem whole = ramp(2 * N, 1, 0), halves[2];
  for (int at = 0; at < 2; at++) {
    cl_buffer_region region = {at * N * sizeof(float), N * sizeof(float)};
    halves[at] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  }
  cl_kernel scale = kernel_of(program, "scale");
  float by = 0.1f;
  cl_ulong time = 0xFFFFFFFFFFFFFFFFu;
  cl_int2 shift = {{1, -3}};
  SET(scale, 0, halves[1]), SET(scale, 1, halves[0]), SET(scale, 2, by), SET(scale, 3, time), SET(scale, 4, shift);
  for (int turn = 0; turn < 3; turn++)
    MUST(clEnqueueNDRangeKernel(queue, scale, 1, (size_t[]){64}, (size_t[]){N - 64}, NULL, 0, NULL, NULL));
  print_sum("scale", whole, 2 * N);

  // In place, on the host's own memory, which is passed twice.
  cl_mem data = ramp(N, 100, CL_MEM_USE_HOST_PTR);
  cl_kernel nudge = kernel_of(program, "nudge");
  SET(nudge, 0, data), SET(nudge, 1, data);
  for (int turn = 0; turn < 2; turn++) launch(queue, nudge, N, 32);
  print_sum("nudge", data, N);

  // From a binary, as out of a library's cache.
  size_t size;
  MUST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  const unsigned char *binary = malloc(size);
  MUST(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
  MUST(clBuildProgram(loaded, 1, &device, NULL, NULL, NULL));
  cl_kernel total = kernel_of(loaded, "total");
  cl_mem sums = ramp(N / 16, 0, CL_MEM_WRITE_ONLY);
  SET(total, 0, sums), SET(total, 1, data);
  MUST(clSetKernelArg(total, 2, 16 * sizeof(float), NULL));
  for (int turn = 0; turn < 2; turn++) launch(queue, total, N, 16);
  print_sum("total", sums, N / 16);

  run_images();
  run_images();

  pthread_t threads[4];
  cl_mem bins[4];
  for (int at = 0; at < 4; at++) {
    bins[at] = ramp(N, 0, 0);
    pthread_create(&threads[at], NULL, count_on_own_queue, &bins[at]);
  }
  for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);
  print_sum("count", bins[3], N);
  return count + 5;
}
