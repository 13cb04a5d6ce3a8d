// Kernels of many shapes, for `bench init` to guess at.

typedef float real;
typedef unsigned short sample;
typedef int4 quad;
typedef global long *longs;
typedef struct { float x, y, z; } point;
struct span { int from, to; };
union odd { float three[3]; int one; };

kernel void scalars(global float *y, global const float *x, float a, uchar shift, int n) {
  int i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + shift;
}

kernel void vectors(global float4 *out, global const float3 *in, float4 bias) {
  size_t i = get_global_id(0);
  out[i] = (float4)(in[i], 1) + bias;
}

kernel void typedefs(global real *out, global const sample *in, quad weights, real gain, longs totals) {
  size_t i = get_global_id(0);
  out[i] = gain * in[i] * weights.y;
  totals[i] += in[i];
}

kernel void structs(global point *points, struct span window) {
  points[get_global_id(0)].x += window.to - window.from;
}

kernel void reduce(global const double *in, global double *sums, local double *scratch) {
  size_t own = get_local_id(0);
  scratch[own] = in[get_global_id(0)];
  for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < reach) scratch[own] += scratch[own + reach];
  }
  if (own == 0) sums[get_group_id(0)] = scratch[0];
}

kernel void images(read_only image2d_t from, write_only image2d_t to, sampler_t how) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imageui(to, at, convert_uint4(255 * read_imagef(from, how, at)));
}

kernel void matmul(int M, int N, int K, global const float *A, global const float *B, global float *C) {
  int row = get_global_id(1), column = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < K; k++) sum += A[row * K + k] * B[k * N + column];
  if (row < M) C[row * N + column] = sum;
}

kernel void rows(global const float *matrix, global float *sums, uint cols) {
  size_t row = get_global_id(0);
  float sum = 0;
  for (uint k = 0; k < cols; k++) sum += matrix[row * cols + k];
  sums[row] = sum;
}

kernel void gather(global const uint *index, constant float *table, global float *wide) {
  size_t i = get_global_id(0);
  vstore4((float4)(table[index[i]]), i, wide);
}

kernel __attribute__((reqd_work_group_size(6, 2, 2))) void volume(global int *cells) {
  size_t side = get_global_size(0);
  cells[(get_global_id(2) * side + get_global_id(1)) * side + get_global_id(0)] = 1;
}

kernel void null(global int *i, global const int *time, global const int *n, global const int *group) {
  size_t at = get_global_id(0);
  i[at] = time[at] + n[at] + group[at];
}

kernel void bounded(global float *out, int atoms, int last, int offset, int mode) {
  int i = get_global_id(0);
  if (i >= atoms || mode > 1) return;
  out[offset + min(i, last)] = 1;
}

kernel void nothing() {}

kernel void impossible(global float *out, union odd by) { out[0] = by.three[0]; }
