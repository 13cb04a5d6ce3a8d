// A program for `bench trace` to watch. Prints nanoseconds as JSON: what an empty launch takes in a long row of them
// and with a wait after each, also on a queue that profiles and with an event each; and the mean of a kernel's own events.
//   launches DEVICE-NAME
#include "device.h"

enum { ROW = 10000, WAITED = 3000, TIMED = 200, N = 1 << 24 };

static double each_launch(cl_command_queue queue, cl_kernel kernel, int count, int waits, int timed) {
  size_t one = 1;
  double start = now();
  for (int at = 0; at < count; at++) {
    cl_event event;
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, timed ? &event : NULL), "a launch");
    if (waits) clFinish(queue);
    if (timed) clReleaseEvent(event);
  }
  clFinish(queue);
  return (now() - start) / count;
}

static double by_events(cl_command_queue queue, cl_kernel kernel) {
  size_t size = N;
  double total = 0;
  for (int at = 0; at < TIMED; at++) {
    cl_event event;
    cl_ulong start, end;
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, &event), "a launch");
    clWaitForEvents(1, &event);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    total += end - start;
  }
  return total / TIMED;
}

int main(int argc, char **argv) {
  cl_device_id device = find_device(argc > 1 ? argv[1] : "");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue plain = clCreateCommandQueue(context, device, 0, NULL);
  cl_command_queue profiled = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_kernel empty = build(context, "kernel void empty(void) {}", "", "empty");
  cl_kernel fill = build(context, "kernel void fill(global int *x) { x[get_global_id(0)] = 1; }", "", "fill");
  cl_mem buffer = clCreateBuffer(context, 0, N * sizeof(cl_int), NULL, NULL);
  clSetKernelArg(fill, 0, sizeof buffer, &buffer);
  each_launch(plain, empty, 1000, 1, 0);
  for (int waits = 0; waits < 2; waits++)
    for (int way = 0; way < 3; way++)
      printf("%s\"%s%s\": %.0f", waits + way ? ", " : "{", waits ? "waited" : "row", (char *[]){"", ", profiling", ", with events"}[way],
             each_launch(way ? profiled : plain, empty, waits ? WAITED : ROW, waits, way == 2));
  printf(", \"events\": %.0f}\n", by_events(profiled, fill));
}
