// Passes structs in buffers and by value, a typedef's value, and a null pointer.

#include "host.h"

enum { N = 64 };

typedef struct { cl_float3 at; cl_float speed; cl_short ids[3]; } Body;
typedef struct { cl_float2 low, high; } Box;
typedef struct { cl_uchar tag; Box boxes[2]; cl_long count; } Settings;

static const char *source =
  "typedef float real;\n"
  "typedef struct { float3 at; real speed; short ids[IDS]; } Body;\n"
  "struct Box { float2 low, high; };\n"
  "typedef struct { uchar tag; struct Box boxes[2]; long count; } Settings;\n"
  "kernel void move(global Body *bodies, Settings settings, real step, global const float *wind) {\n"
  "  global Body *body = &bodies[get_global_id(0)];\n"
  "  body->at += step * body->speed + settings.boxes[1].high.y + (wind ? wind[0] : 0);\n"
  "  body->ids[2] = settings.count + settings.tag;\n"
  "}\n"
  "kernel void bound(global struct Box *boxes, global const Body *bodies) {\n"
  "  int i = get_global_id(0);\n"
  "  boxes[i] = (struct Box){bodies[i].at.xy - 1, bodies[i].at.xy + 1};\n"
  "}\n";

int main(void) {
  open_device();
  cl_program program = build(source, "-DIDS=3");
  Body bodies[N];
  memset(bodies, 0xAB, sizeof bodies);
  for (int at = 0; at < N; at++) {
    bodies[at].speed = at;
    for (int axis = 0; axis < 3; axis++) bodies[at].at.s[axis] = bodies[at].ids[axis] = at + axis;
  }
  cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof bodies, bodies, &status);
  cl_mem boxes = ramp(4 * N, 0, 0), none = NULL;
  Settings settings = {7, {{{{1, 2}}, {{3, 4}}}, {{{5, 6}}, {{7, 8.5f}}}}, -9};
  float step = 0.25f;
  cl_kernel move = kernel_of(program, "move"), bound = kernel_of(program, "bound");
  SET(move, 0, memory), SET(move, 1, settings), SET(move, 2, step), SET(move, 3, none);
  SET(bound, 0, boxes), SET(bound, 1, memory);
  for (int turn = 0; turn < 2; turn++) launch(queue, move, N, 0);
  for (int turn = 0; turn < 2; turn++) launch(queue, bound, N, 0);
  MUST(clFinish(queue));
  return 0;
}
