// Launches that a suite cannot hold, and one that it can. Then the program crashes.

#include "host.h"
#include <signal.h>

#define DOUBLING(name) "kernel void " #name "(global float *out, global float *in) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }\n"

static cl_program program;

static cl_kernel doubling(const char *name, cl_mem out, cl_mem in) {
  cl_kernel kernel = kernel_of(program, name);
  SET(kernel, 0, out), SET(kernel, 1, in);
  return kernel;
}

int main(void) {
  open_device();
  program = build(DOUBLING(plain) DOUBLING(virtual_memory) DOUBLING(overlapping) DOUBLING(large) DOUBLING(gated) DOUBLING(unchosen)
    "kernel void address(global ulong *out) { out[0] = (ulong)out; }\n"
    "kernel void shuffled(global int *out) {\n"
    "  for (uint i = 0, key = ((ulong)out >> 7) * 0x9e3779b97f4a7c15ul >> 38; i < 512; i++)\n"
    "    out[((i * (key | 1) + (key >> 9)) ^ key >> 18) % 512] = i;\n"
    "}\n"
    "kernel void idle(global float *data) {}\n", NULL);
  cl_mem out = ramp(512, 0, 0), in = ramp(512, 1, 0);
  launch(queue, doubling("plain", out, in), 512, 0);
  launch(queue, doubling("unchosen", out, in), 512, 0);
  // Its first contents fill the limit of 1 MiB exactly, and must not keep later launches out.
  launch(queue, doubling("large", ramp((1 << 18) - 3 * 512, 0, 0), in), 512, 0);

  cl_kernel kernel = doubling("virtual_memory", out, in);
  MUST(clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(context, CL_MEM_READ_WRITE, 2048, 0)));
  launch(queue, kernel, 512, 0);

  cl_buffer_region region = {1024, 1024};
  launch(queue, doubling("overlapping", clCreateSubBuffer(in, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL), in), 256, 0);

  const char *single[] = {"address", "shuffled", "idle"};
  for (int at = 0; at < 3; at++) {
    kernel = kernel_of(program, single[at]);
    SET(kernel, 0, out);
    launch(queue, kernel, 1, 0);
  }

  cl_event gate = clCreateUserEvent(context, NULL);
  MUST(clEnqueueNDRangeKernel(queue, doubling("gated", out, in), 1, NULL, (size_t[]){512}, NULL, 1, &gate, NULL));
  MUST(clSetUserEventStatus(gate, CL_COMPLETE));
  MUST(clFinish(queue));
  raise(SIGKILL);
}
