// C = A B, for square matrices of n rows, stored row by row.

kernel void naive(global const float *A, global const float *B, global float *C, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += A[row * n + k] * B[k * n + column];
  C[row * n + column] = sum;
}

#ifdef DEPTH
// A group of ACROSS × DOWN items computes one tile of C, and each item COLUMNS × ROWS of its elements. The
// group walks along k, DEPTH at a time, with those strips of A and B in local memory. PAD shifts the rows of
// A's strip onto other banks.
#define TILE_WIDTH (ACROSS * COLUMNS)
#define TILE_HEIGHT (DOWN * ROWS)
#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < count; k++)

kernel __attribute__((reqd_work_group_size(ACROSS, DOWN, 1)))
void tiled(global const float *restrict A, global const float *restrict B, global float *restrict C, int n) {
  local float a[DEPTH][TILE_HEIGHT + PAD], b[DEPTH][TILE_WIDTH];
  int x = get_local_id(0), y = get_local_id(1), item = y * ACROSS + x;
  int left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * TILE_HEIGHT;
  float sums[ROWS][COLUMNS];
  EACH(r, ROWS) EACH(c, COLUMNS) sums[r][c] = 0;

  for (int start = 0; start < n; start += DEPTH) {
    for (int at = item; at < TILE_HEIGHT * DEPTH; at += ACROSS * DOWN) {
      a[at % DEPTH][at / DEPTH] = A[(top + at / DEPTH) * n + start + at % DEPTH];
    }
    for (int at = item; at < TILE_WIDTH * DEPTH; at += ACROSS * DOWN) {
      b[at / TILE_WIDTH][at % TILE_WIDTH] = B[(start + at / TILE_WIDTH) * n + left + at % TILE_WIDTH];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (int k = 0; k < DEPTH; k++) {
      EACH(r, ROWS) EACH(c, COLUMNS) sums[r][c] += a[k][y * ROWS + r] * b[k][x + c * ACROSS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  EACH(r, ROWS) EACH(c, COLUMNS) C[(top + y * ROWS + r) * n + left + x + c * ACROSS] = sums[r][c];
}
#endif
