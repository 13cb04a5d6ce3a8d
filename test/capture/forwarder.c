// A library that defines one of OpenCL's functions only to pass it on to a loader that it opens by name.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint sides, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint count, const cl_event *waits, cl_event *event) {
  __typeof__(clEnqueueNDRangeKernel) *next = dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), "clEnqueueNDRangeKernel");
  return next(queue, kernel, sides, offset, global, local, count, waits, event);
}
