// Runs independent chains of x = x * factor + addend. The suite defines the scalar type T, the type SUM of
// the output, STEP, WIDTH, CHAINS and UNROLL; HALVES where T is half; and NVIDIA, which is 1 on that driver.
//
// The factor and the addend are arguments, so the compiler cannot fold the steps, and the output is the
// sum of every chain's last value, so it cannot drop any.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef HALVES
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#include "vector.h"

typedef VECTOR(T) chain;
typedef VECTOR(SUM) sums;

#define FUSED MULTIPLY_ADD
#define PLAIN(x, a, b) (x * a + b)
#define MAD24(x, a, b) mad24(x, a, b)
// Four products of bytes, summed into the word that they came from.
#define DOT(x, a, b) (x + dot(as_uchar4(x), as_uchar4(a)))
#define WIDEN PASTE(convert_, VECTOR(SUM))

// NVIDIA's driver has no extension for these instructions, but takes them as inline PTX.
#if NVIDIA
uint dot_bytes(uint x, uint a) {
  asm("dp4a.u32.u32 %0, %0, %1, %0;" : "+r"(x) : "r"(a));
  return x;
}
#undef DOT
#define DOT(x, a, b) dot_bytes(x, a)

#ifdef HALVES
#undef FUSED
#undef WIDEN
#if WIDTH == 1
#define FUSED PLAIN
#define WIDEN(x) (float)(x)
#else
// Where the compiler knows that a pair holds one value twice, it picks a form that runs at half the rate.
// `zero` hides that.
chain fuse_pairs(chain x, chain a, chain b, uint zero) {
  union { chain halves; uint pairs[WIDTH / 2]; } u = { x }, v = { a }, w = { b };
#pragma unroll
  for (int k = 0; k < WIDTH / 2; k++) {
    asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(u.pairs[k]) : "r"(v.pairs[0] ^ zero), "r"(w.pairs[0] ^ zero));
  }
  return u.halves;
}
#define FUSED(x, a, b) fuse_pairs(x, a, b, get_global_offset(0))
#define WIDEN(x) __builtin_convertvector(x, sums)
#endif
#endif
#endif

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
  for (int c = 0; c < CHAINS; c++) total += WIDEN(x[c]);
  out[get_global_id(0)] = TOTAL(total);
}

#ifdef HALVES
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
      for (int c = 0; c < CHAINS; c++) sum[c] += WIDEN(x[c] *= a);
    }
  }

#pragma unroll
  for (int c = 0; c < CHAINS; c++) total += sum[c];
  out[get_global_id(0)] = TOTAL(total);
}
#endif
