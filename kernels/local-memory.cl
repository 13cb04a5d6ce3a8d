// Reads a table in local memory again and again. The suite defines WIDTH, GROUP, READS and STRIDE.
//
// Each loop starts one place further on, so the compiler cannot keep a value from the last. Neighbouring
// items read neighbouring vectors, which keeps the memory's banks from conflicting.

#include "vector.h"

typedef VECTOR(uint) uints;

#define TABLE (GROUP + READS * STRIDE)

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void read_local(global const uints *words, global uint *sums, int loops) {
  local uints table[TABLE];
  for (int at = get_local_id(0); at < TABLE; at += GROUP) table[at] = words[at];
  barrier(CLK_LOCAL_MEM_FENCE);

  uints sum = 0;
#pragma unroll 1
  for (int loop = 0; loop < loops; loop++) {
    local const uints *from = table + get_local_id(0) + (loop & (STRIDE - 1));
#pragma unroll
    for (int k = 0; k < READS; k++) sum += from[k * STRIDE];
  }
  sums[get_global_id(0)] = TOTAL(sum);
}
