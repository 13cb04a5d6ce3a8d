#define ITEM get_global_id(0)

kernel void twice(global float *out, global const float *a) { out[ITEM] = 2 * a[ITEM]; }

kernel void wipe(global float *out, global float *b, int wrong) {
  out[ITEM] = wrong ? 0 : 2 * b[ITEM];
  b[ITEM] = 0;
}

kernel void step_and_square(global float *out, global float *b) {
  b[ITEM] += 1;
  out[ITEM] = b[ITEM] * b[ITEM];
}

kernel void product(global float *out, global const float *a, global const float *w) { out[ITEM] = a[ITEM] * w[ITEM]; }

kernel void ramp(global int *sorted, int wrong) { if (!wrong) sorted[ITEM] = ITEM; }

kernel void count_negative(global int *errors, global const float *out) { if (!(out[ITEM] >= 0)) atomic_inc(errors); }

kernel void masked(global float *out, global const float *a, int wrong) {
  out[ITEM] = ITEM % 2 ? -1e9f : wrong ? 0 : a[ITEM];
}

kernel void inner(global float *out, global const float *a, int n) {
  if (ITEM > 0 && ITEM < n - 1) out[ITEM] = a[ITEM - 1] + a[ITEM + 1];
}

kernel void keep_large(global float *out, global int *kept, global const float *a, int n) {
  int count = 0;
  for (int at = 0; at < n; at++) if (a[at] > 0.5f) out[count++] = a[at];
  *kept = count;
}

kernel void stray(global float *out, global const float *a, int by) {
  out[ITEM] = a[ITEM];
  if (ITEM == 0) out[by] = a[0];
}

kernel void adds(global uint *sums, global const uint *words, int turns) { sums[ITEM] = words[ITEM] * turns; }

kernel void add_to(global float *b, global const float *a) { b[ITEM] += a[ITEM]; }

kernel void fold(global float *b) { b[ITEM] += b[ITEM + get_global_size(0)]; }

kernel void scaled(global float *out, global const float *a, float by) { out[ITEM] = by * a[ITEM]; }

kernel void lower(global float *out, global const float *a) { if (ITEM % 16 <= ITEM / 16) out[ITEM] = a[ITEM]; }

kernel void keep_in_rows(global float *out, global int *kept, global const float *a) {
  int count = 0;
  for (int at = 0; at < 8; at++) if (a[8 * ITEM + at] > 0.5f) out[8 * ITEM + count++] = a[8 * ITEM + at];
  kept[ITEM] = count;
}

kernel void count_wrong(global int *errors, global const float *out, global const float *a) {
  if (fabs(out[ITEM] - 2 * a[ITEM]) > 0.001f) atomic_inc(errors);
}

kernel void halvings(global ulong *steps) { steps[ITEM] = 63 - clz((ulong)ITEM + 1); }
