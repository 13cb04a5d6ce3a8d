// What the plain C hosts share.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST = 16 };

static cl_int status;

static void must(cl_int code, const char *what) {
  if (code == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with %d\n", what, code);
  exit(1);
}

static cl_device_id find_device(const char *wanted) {
  cl_platform_id platforms[MOST];
  cl_uint platform_count;
  must(clGetPlatformIDs(MOST, platforms, &platform_count), "listing platforms");
  for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
    cl_device_id devices[MOST];
    cl_uint count = 0;
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &count);
    for (cl_uint d = 0; d < count && d < MOST; d++) {
      char name[256] = "";
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      if (strstr(name, wanted)) return devices[d];
    }
  }
  must(CL_DEVICE_NOT_FOUND, "finding the device");
  return NULL;
}

static cl_kernel build(cl_context context, const char *source, const char *options, const char *name) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  must(clBuildProgram(program, 0, NULL, options, NULL, NULL), "the build");
  cl_kernel kernel = clCreateKernel(program, name, &status);
  must(status, name);
  return kernel;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}
