// Runs independent chains of x = x * factor + addend. The suite defines the scalar type T, the type SUM of
// the output, STEP, WIDTH, CHAINS and UNROLL.
//
// The factor and the addend are arguments, so the compiler cannot fold the steps, and the output is the
// sum of every chain's last value, so it cannot drop any.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#include "vector.h"

typedef VECTOR(T) chain;
typedef VECTOR(SUM) sums;

#define FUSED(x, a, b) fma(x, a, b)
#define PLAIN(x, a, b) (x * a + b)
#define MAD24(x, a, b) mad24(x, a, b)

kernel void chains(global const SUM *seeds, global SUM *out, SUM factor, SUM addend, int loops) {
  chain a = (T)factor, b = (T)addend, x[CHAINS];
  T seed = (T)seeds[get_global_id(0)];
#pragma unroll
  for (int c = 0; c < CHAINS; c++) x[c] = LANES(T) + (T)(seed + c * WIDTH);

#pragma unroll 1
  for (int loop = 0; loop < loops; loop++) {
#pragma unroll
    for (int step = 0; step < UNROLL; step++) {
#pragma unroll
      for (int c = 0; c < CHAINS; c++) x[c] = STEP(x[c], a, b);
    }
  }

  sums total = 0;
#pragma unroll
  for (int c = 0; c < CHAINS; c++) total += PASTE(convert_, VECTOR(SUM))(x[c]);
  out[get_global_id(0)] = TOTAL(total);
}
