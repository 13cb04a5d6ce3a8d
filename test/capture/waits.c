// Launches that wait for the host, or that the driver's own thread makes. With an argument it then waits for ever.

#define _GNU_SOURCE
#include "host.h"
#include <dlfcn.h>
#include <unistd.h>

enum { N = 1024 };
static cl_kernel later;
static volatile int fired;

static void CL_CALLBACK launch_later(cl_event event, cl_int state, void *data) {
  launch(queue, later, N, 0);
  clFlush(queue);
  fired = 1;
}

int main(int argc, char **argv) {
  printf("next is %s\n", dlsym(RTLD_NEXT, "clFlush") == (void *)clFlush || dlsym(RTLD_NEXT, "puts") == (void *)puts ? "found" : "lost");
  open_device();
  cl_program program = build("kernel void first(global float *x) { x[get_global_id(0)] += 1; }\n"
                             "kernel void later(global float *x) { x[get_global_id(0)] *= 2; }\n", "");
  cl_kernel first = kernel_of(program, "first");
  later = kernel_of(program, "later");
  cl_mem x = ramp(N, 1, 0);
  SET(first, 0, x);
  SET(later, 0, x);
  cl_event gate = clCreateUserEvent(context, &status), done;
  size_t size = N;
  MUST(clEnqueueNDRangeKernel(queue, first, 1, NULL, &size, NULL, 1, &gate, &done));
  MUST(clSetEventCallback(done, CL_COMPLETE, launch_later, NULL));
  MUST(clSetUserEventStatus(gate, CL_COMPLETE));
  clFlush(queue);
  while (!fired) usleep(1000);
  print_sum("x", x, N);
  if (argc == 1) return 0;
  FILE *file = fopen(argv[1], "w");
  fprintf(file, "%d\n", getpid());
  fclose(file);
  pause();
}
