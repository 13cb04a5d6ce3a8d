// Slow kernels, each with its mended form. A comment marks the line at fault with the cause that `explain` should name.

kernel void transpose(global const float *in, global float *out, int w) {
  int x = get_global_id(0), y = get_global_id(1);
#if MENDED
  local float tile[32][33];
  int a = get_local_id(0), b = get_local_id(1), left = x - a, top = 4 * (y - b);
  for (int k = b; k < 32; k += 8) tile[k][a] = in[(top + k) * w + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = b; k < 32; k += 8) out[(left + k) * w + top + a] = tile[a][k];
#else
  for (int k = 0; k < 4; k++) {
    float value = in[(y + k * w / 4) * w + x];
    out[x * w + y + k * w / 4] = value;  // transpose: uncoalesced
  }
#endif
}

kernel void swapped(global const float *in, global float *out, int w) {
  int at = get_global_id(MENDED) * w + get_global_id(1 - MENDED);
  out[at] = 2 * in[at];  // swapped: uncoalesced
}

kernel void field(global const float *records, global float *out, int n) {
  int i = get_global_id(0);
  float mass = records[MENDED ? 3 * n + i : 8 * i + 3];  // field: uncoalesced
  out[i] = 2 * mass;
}

kernel void stretches(global const float *in, global float *out) {
  int i = get_global_id(0);
  float total = 0;
  for (int k = 0; k < 64; k++)
    total += in[MENDED ? k * get_global_size(0) + i : 64 * i + k];  // stretches: uncoalesced
  out[i] = total;
}

kernel void tile(global const float *in, global float *out, int w) {
  local float tile[32][32 + MENDED];
  int a = get_local_id(0), b = get_local_id(1), left = 32 * get_group_id(0), top = 32 * get_group_id(1);
  for (int k = b; k < 32; k += 8) tile[k][a] = in[(top + k) * w + left + a];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = b; k < 32; k += 8) {
    float value = tile[a][k];  // tile: bank-conflict
    out[(left + k) * w + top + a] = value;
  }
}

// Each work-item counts 64 values into 16 bins of its own.
#define BIN(k) (MENDED ? (k) * 128 + item : item * 32 + (k))
kernel void bins(global const uchar *in, global uint *out) {
  local uint bins[128 * 32];
  int i = get_global_id(0), item = get_local_id(0);
  for (int k = 0; k < 16; k++) bins[BIN(k)] = 0;
  for (int k = 0; k < 64; k++) {
    int bin = in[k * get_global_size(0) + i] / 128 * 5;
    bins[BIN(bin)]++;  // bins: bank-conflict
  }
  out[i] = bins[BIN(in[i] / 128 * 5)];
}


kernel void branch(global const float *in, global float *out) {
  int i = get_global_id(0);
  if (MENDED) i = i / 64 * 64 + i % 32 * 2 + i / 32 % 2;
  float x = in[i];
  if (i % 2) {  // branch: divergence
    for (int k = 0; k < 200; k++) x = mad(x, 0.5f, 1);
  } else {
    for (int k = 0; k < 200; k++) x = mad(fabs(x), 0.25f, 2.25f);
  }
  out[i] = x;
}

// One piece in 32 is long. The suite sorts them for the mended form.
kernel void lengths(global const int *turns, global float *out) {
  int i = get_global_id(0), last = turns[i];
  float x = 0;
  for (int k = 0; k < last; k++)  // lengths: uneven-work
    x = mad(x, 0.5f, 1);
  out[i] = x;
}

kernel void alone(global const float *in, global float *out) {
  local float values[256];
  int item = get_local_id(0);
#if MENDED
  float total = 0;
  for (int k = 0; k < 16; k++) total += in[get_group_id(0) * 256 + k * 16 + item % 16];
  values[item] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 1; k < 16; k++) total += values[item / 16 * 16 + (item + k) % 16];
  if (item == 0) out[get_group_id(0)] = total;
#else
  values[item] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) {  // alone: divergence
    float total = 0;
    for (int k = 0; k < 256; k++) total += values[k];
    out[get_group_id(0)] = total;
  }
#endif
}

// A filter of 64 taps.
kernel void filter(global const float *in, global const float *taps, global float *out) {
  int i = get_global_id(0);
#if MENDED
  float16 total = 0, near = ((global const float16 *)in)[i];
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float window[32];
    vstore16(near, 0, window);
    vstore16(near = ((global const float16 *)in)[i + k + 1], 1, window);
#pragma unroll
    for (int j = 0; j < 16; j++) total += taps[16 * k + j] * vload16(0, window + j);
  }
  ((global float16 *)out)[i] = total;
#else
  float total = 0;
  for (int k = 0; k < 64; k++)
    total += taps[k] * in[i + k];  // filter: repeated-load
  out[i] = total;
#endif
}

kernel void histogram(global const uint *in, global uint *counts, int n) {
#if MENDED
  local uint own[256];
  own[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&own[in[i] % 256]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&counts[get_local_id(0)], own[get_local_id(0)]);
#else
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    atomic_inc(&counts[in[i] % 256]);  // histogram: atomic-contention
#endif
}

kernel void barriers(global const float *in, global float *out, int n) {
  local float shared[256];
  int item = get_local_id(0);
  float total = 0;
#if MENDED
  for (int k = 0; k < 16; k++) total += in[(get_group_id(0) * 16 + k) * 256 + item];
#endif
  for (int k = 0; k < (MENDED ? 1 : 16); k++) {
    shared[item] = MENDED ? total : in[(get_group_id(0) * 16 + k) * 256 + item];
    for (int stride = 128; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);  // barriers: barrier
      if (item < stride) shared[item] += shared[item + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) total = (MENDED ? 0 : total) + shared[0];
  }
  if (item == 0) out[get_group_id(0)] = total;
}

#if MENDED
#define REAL(x) x##f
#else
#define REAL(x) x
#endif
kernel void literals(global const float *in, global float *out) {
  float x = in[get_global_id(0)];
  for (int k = 0; k < 100; k++)
    x = x * REAL(0.3) + REAL(0.7);  // literals: doubles
  out[get_global_id(0)] = x;
}

kernel void digits(global const uint *in, global uint *out, uint base) {
  uint x = in[get_global_id(0)], total = 0, divisor = MENDED ? 10 : base + (x == 0);
  for (int k = 0; k < 32; k++)
    total += (x + total) % divisor;  // digits: slow-arithmetic
  out[get_global_id(0)] = total;
}

kernel void powers(global const float *in, global float *out) {
  float x = fabs(in[get_global_id(0)]), total = 0;
  for (int k = 1; k <= 4; k++)
    total += MENDED ? (x + k) * (x + k) * (x + k) : pow(x + k, 3);  // powers: slow-arithmetic
  out[get_global_id(0)] = total;
}

constant uint SQUARES[16] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225};
kernel void lookup(global const uint *in, global const uint *squares, global uint *out) {
  uint x = in[get_global_id(0)], total = 0;
  for (int k = 0; k < 8; k++)
    total += MENDED ? squares[x >> 4 * k & 15] : SQUARES[x >> 4 * k & 15];  // lookup: scattered-constant
  out[get_global_id(0)] = total;
}

kernel void array(global const uint *in, global uint *out) {
  uint x = in[get_global_id(0)], seen[32], bits = 0, total = 0;
#if MENDED
  for (int k = 0; k < 6; k++) bits |= 1u << (x >> 5 * k & 31);
  total = popcount(bits);
#else
  for (int k = 0; k < 32; k++) seen[k] = 0;
  for (int k = 0; k < 6; k++) total += seen[x >> 5 * k & 31]++ == 0;  // array: private-array
#endif
  out[get_global_id(0)] = total;
}
