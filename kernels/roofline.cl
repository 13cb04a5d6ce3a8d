// Loads, runs FMAS dependent multiply-adds on each value, and stores. The suite defines WIDTH, FMAS and
// DEPTH: vectors for each work-item, whose chains are independent.

#include "vector.h"

typedef VECTOR(float) floats;

#define EACH(k) _Pragma("unroll") for (int k = 0; k < DEPTH; k++)
#define AT(k) ((get_group_id(0) * DEPTH + (k)) * get_local_size(0) + get_local_id(0))

kernel void iterate(global const floats *restrict in, global floats *restrict out, float factor, float addend) {
  floats x[DEPTH];
  EACH(k) x[k] = in[AT(k)];
#pragma unroll 32
  for (int step = 0; step < FMAS; step++) {
    EACH(k) x[k] = MULTIPLY_ADD(x[k], (floats)factor, (floats)addend);
  }
  EACH(k) out[AT(k)] = x[k];
}
