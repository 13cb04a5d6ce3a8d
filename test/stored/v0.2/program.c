#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

static const char *source = "kernel void grow(global float *x) { x[get_global_id(0)] += STEP; }\n";

int main(void) {
  cl_platform_id platforms[8];
  cl_device_id device = NULL;
  cl_uint count;
  clGetPlatformIDs(8, platforms, &count);
  for (cl_uint at = 0; at < count && !device; at++) clGetDeviceIDs(platforms[at], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "-DSTEP=2", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "grow", NULL);
  float x[32];
  for (int i = 0; i < 32; i++) x[i] = i * 7 % 32 - 9.5f;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  size_t global = 32;
  for (int turn = 0; turn < 3; turn++) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL);
  printf("%g\n", x[0]);
}
