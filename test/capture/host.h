// What the programs of these tests share. Each runs on PoCL, and ends at the first error.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;

#define MUST(call) ((call) == CL_SUCCESS ? (void)0 : (fprintf(stderr, "line %d failed\n", __LINE__), exit(99)))
#define SET(kernel, index, value) MUST(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static inline void open_device(void) {
  cl_platform_id platforms[16];
  cl_uint count;
  MUST(clGetPlatformIDs(16, platforms, &count));
  for (cl_uint at = 0; at < count; at++) {
    char name[256];
    MUST(clGetPlatformInfo(platforms[at], CL_PLATFORM_NAME, sizeof name, name, NULL));
    if (strstr(name, "Portable")) MUST(clGetDeviceIDs(platforms[at], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  }
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  queue = clCreateCommandQueue(context, device, 0, &status);
  MUST(status);
}

static inline cl_program build(const char *source, const char *options) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  MUST(clBuildProgram(program, 1, &device, options, NULL, NULL));
  return program;
}

static inline cl_kernel kernel_of(cl_program program, const char *name) {
  cl_kernel kernel = clCreateKernel(program, name, &status);
  MUST(status);
  return kernel;
}

/** Floats that count up from `first` by a quarter. */
static inline cl_mem ramp(size_t count, float first, cl_mem_flags flags) {
  float *values = (float *)malloc(count * sizeof *values);
  for (size_t at = 0; at < count; at++) values[at] = first + at / 4.0f;
  cl_mem_flags host = flags & CL_MEM_USE_HOST_PTR ? 0 : CL_MEM_COPY_HOST_PTR;
  cl_mem buffer = clCreateBuffer(context, flags | host, count * sizeof *values, values, &status);
  MUST(status);
  return buffer;
}

static inline void launch(cl_command_queue on, cl_kernel kernel, size_t global, size_t local) {
  MUST(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, local ? &local : NULL, 0, NULL, NULL));
}

static inline void print_sum(const char *label, cl_mem buffer, size_t count) {
  float *values = (float *)malloc(count * sizeof *values);
  double sum = 0;
  MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof *values, values, 0, NULL, NULL));
  for (size_t at = 0; at < count; at++) sum += values[at];
  printf("%s %.9g\n", label, sum);
  free(values);
}
