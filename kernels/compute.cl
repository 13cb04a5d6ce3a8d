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
// Four products of bytes, summed into the word that they came from.
#define DOT(x, a, b) (x + dot(as_uchar4(x), as_uchar4(a)))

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

#ifdef cl_khr_fp16
// Multiplies in half precision, and sums the products in single.
kernel void mixed(global const float *seeds, global float *out, float factor, int loops) {
  VECTOR(half) a = (half)factor, x[CHAINS];
  VECTOR(float) sum[CHAINS], total = 0;
#pragma unroll
  for (int c = 0; c < CHAINS; c++) {
    x[c] = LANES(half) + (half)(seeds[get_global_id(0)] + c * WIDTH);
    sum[c] = 0;
  }

#pragma unroll 1
  for (int loop = 0; loop < loops; loop++) {
#pragma unroll
    for (int step = 0; step < UNROLL; step++) {
#pragma unroll
      for (int c = 0; c < CHAINS; c++) sum[c] += PASTE(convert_, VECTOR(float))(x[c] *= a);
    }
  }

#pragma unroll
  for (int c = 0; c < CHAINS; c++) total += sum[c];
  out[get_global_id(0)] = TOTAL(total);
}
#endif
