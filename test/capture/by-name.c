// Opens the loader at run time, and is not linked to it.

#define _GNU_SOURCE
#include <dlfcn.h>

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

static void *library;
#define FOUND(name) ((__typeof__(name) *)dlsym(library, #name))
#define clGetPlatformIDs FOUND(clGetPlatformIDs)
#define clGetPlatformInfo FOUND(clGetPlatformInfo)
#define clGetDeviceIDs FOUND(clGetDeviceIDs)
#define clCreateContext FOUND(clCreateContext)
#define clCreateCommandQueue FOUND(clCreateCommandQueue)
#define clCreateProgramWithSource FOUND(clCreateProgramWithSource)
#define clBuildProgram FOUND(clBuildProgram)
#define clCreateKernel FOUND(clCreateKernel)
#define clCreateBuffer FOUND(clCreateBuffer)
#define clSetKernelArg FOUND(clSetKernelArg)
#define clEnqueueNDRangeKernel FOUND(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer FOUND(clEnqueueReadBuffer)
#include "host.h"

int main(void) {
  // The next `dlsym` after the program is the first in the process, unless the search starts in the wrong place.
  if (dlsym(RTLD_NEXT, "dlsym") != dlsym(RTLD_DEFAULT, "dlsym")) return 98;
  library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  open_device();
  cl_kernel kernel = kernel_of(build("kernel void square(global float *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }", NULL), "square");
  cl_mem x = ramp(64, 2, 0);
  SET(kernel, 0, x);
  launch(queue, kernel, 64, 0);
  print_sum("square", x, 64);
  return 0;
}
