// The read kernel of bandwidth.cl, shaped for a CPU: a core reads fastest along a few long streams, which
// its prefetchers follow. The suite defines WIDTH, and DEPTH: vectors for each work-item.

#include "vector.h"

#define STREAMS 8

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void read(global const VECTOR(uint) *restrict words, global uint *restrict sums) {
  global const VECTOR(uint) *block = words + get_global_id(0) * DEPTH;
  VECTOR(uint) sum = 0;
  for (int k = 0; k < DEPTH / STREAMS; k++) {
#pragma unroll
    for (int stream = 0; stream < STREAMS; stream++) sum += block[stream * (DEPTH / STREAMS) + k];
  }
  sums[get_global_id(0)] = TOTAL(sum);
}
