// Reads a working set over and over, as the read kernel of bandwidth.cl reads memory once. The suite
// defines WIDTH, GROUP and DEPTH. The mask is an argument, so the compiler cannot tell that reads repeat.

#include "vector.h"

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void read_wrapped(global const VECTOR(uint) *restrict words, global uint *restrict sums, uint mask) {
  local uint total;
  if (get_local_id(0) == 0) total = 0;
  VECTOR(uint) sum = 0;
  uint first = get_group_id(0) * (DEPTH * GROUP) + get_local_id(0);
#pragma unroll
  for (int k = 0; k < DEPTH; k++) sum += words[(first + k * GROUP) & mask];
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, TOTAL(sum));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) sums[get_group_id(0)] = total;
}
