// A plain C host to hold bench's times against: the shipped triad by its events, and an empty launch by
// the host's clock. Prints the medians, in nanoseconds, as JSON.
//   host DEVICE-NAME KERNEL-FOLDER FLOATS WIDTH GROUP SAMPLES
#include "device.h"

enum { WARMUP = 3, LAUNCHES = 5000 };

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times, int count) {
  qsort(times, count, sizeof *times, ascending);
  return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

static double time_triad(cl_context context, cl_device_id device, char **args) {
  size_t n = atol(args[1]), items = n / atoi(args[2]), group = atoi(args[3]);
  int samples = atoi(args[4]);
  char options[4096];
  snprintf(options, sizeof options, "-I %s -DWIDTH=%s -DGROUP=%s -DDEPTH=1", args[0], args[2], args[3]);
  cl_kernel triad = build(context, "#include \"bandwidth.cl\"\n", options, "triad");
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);

  float *data = malloc(n * sizeof *data), factor = 3;
  unsigned state = 1;
  for (cl_uint index = 0; index < 3; index++) {
    for (size_t i = 0; i < n; i++) data[i] = ((state = state * 1664525 + 1013904223) >> 8) / 16777216.0f;
    cl_mem_flags access = index == 0 ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
    cl_mem buffer = clCreateBuffer(context, access | CL_MEM_COPY_HOST_PTR, n * sizeof *data, data, &status);
    must(status, "allocating");
    must(clSetKernelArg(triad, index, sizeof buffer, &buffer), "setting a buffer");
  }
  must(clSetKernelArg(triad, 3, sizeof factor, &factor), "setting the factor");

  double *times = malloc(samples * sizeof *times);
  for (int run = -WARMUP; run < samples; run++) {
    cl_event event;
    cl_ulong start, end;
    must(clEnqueueNDRangeKernel(queue, triad, 1, NULL, &items, &group, 0, NULL, &event), "the launch");
    must(clFinish(queue), "the wait");
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    if (run >= 0) times[run] = end - start;
  }
  return median(times, samples);
}

static double time_empty(cl_context context, cl_device_id device) {
  static double times[LAUNCHES];
  cl_kernel empty = build(context, "kernel void empty() {}", "", "empty");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  size_t one = 1;
  for (int run = -WARMUP; run < LAUNCHES; run++) {
    double start = now();
    must(clEnqueueNDRangeKernel(queue, empty, 1, NULL, &one, NULL, 0, NULL, NULL), "the launch");
    must(clFinish(queue), "the wait");
    if (run >= 0) times[run] = now() - start;
  }
  return median(times, LAUNCHES);
}

int main(int count, char **args) {
  must(count == 7 ? CL_SUCCESS : CL_INVALID_VALUE, "reading the six arguments");
  cl_device_id device = find_device(args[1]);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  must(status, "creating the context");
  double empty = time_empty(context, device);
  printf("{\"empty\": %.0f, \"triad\": %.0f}\n", empty, time_triad(context, device, args + 2));
}
