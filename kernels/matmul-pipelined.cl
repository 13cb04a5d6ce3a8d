// C = A B, for square matrices of n rows, stored row by row. It goes beyond `tiled` in matmul.cl in three ways:
//
// - Every load is of four floats, from global and from local memory.
// - While one strip is multiplied, the next is on its way into a second one, so a step needs one barrier.
// - Each 32 neighbouring items take one compact part of the tile, and so read few distinct words at a time.
//
// The suite defines the tile's HEIGHT and WIDTH, a strip's DEPTH, and the ROWS and COLUMNS of each item.

#define ITEMS (HEIGHT / ROWS * (WIDTH / COLUMNS))
// The 32 items of a part stand in DOWN rows of ACROSS.
#ifndef ACROSS
#define ACROSS 8
#endif
#define DOWN (32 / ACROSS)
#define PARTS_ACROSS (WIDTH / (ACROSS * COLUMNS))
// How many vectors of a strip each item fetches.
#define FROM_A (HEIGHT * DEPTH / 4 / ITEMS)
#define FROM_B (WIDTH * DEPTH / 4 / ITEMS)
#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < count; k++)

typedef union { float4 vector; float lane[4]; } quad;

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void pipelined(global const float4 *restrict A, global const float4 *restrict B, global float4 *restrict C, int n) {
  // A's strip is stored turned, so that four rows are one vector. The extra vector shifts its rows onto other banks.
  local float4 a[2][DEPTH][HEIGHT / 4 + 1], b[2][DEPTH][WIDTH / 4];
  const int item = get_local_id(0), part = item / 32, pitch = n / 4;
  const int y = part / PARTS_ACROSS * (DOWN * ROWS / 4) + item % 32 / ACROSS;
  const int x = part % PARTS_ACROSS * (ACROSS * COLUMNS / 4) + item % ACROSS;
  const int a_row = item / (DEPTH / 4), a_at = item % (DEPTH / 4), b_row = item / (WIDTH / 4), b_at = item % (WIDTH / 4);
  A += (get_group_id(1) * HEIGHT + a_row) * pitch + a_at;
  B += b_row * pitch + get_group_id(0) * (WIDTH / 4) + b_at;

  quad next_a[FROM_A], next_b[FROM_B], left[2][ROWS / 4], right[2][COLUMNS / 4], sums[ROWS][COLUMNS / 4];
  EACH(r, ROWS) EACH(c, COLUMNS / 4) sums[r][c].vector = 0;

#define FETCH() \
  EACH(k, FROM_A) next_a[k].vector = A[k * (HEIGHT / FROM_A) * pitch]; \
  EACH(k, FROM_B) next_b[k].vector = B[k * (DEPTH / FROM_B) * pitch]
#define STORE(strip) \
  EACH(k, FROM_A) EACH(j, 4) ((local float *)a[strip][4 * a_at + j])[a_row + k * (HEIGHT / FROM_A)] = next_a[k].lane[j]; \
  EACH(k, FROM_B) b[strip][b_row + k * (DEPTH / FROM_B)][b_at] = next_b[k].vector; \
  barrier(CLK_LOCAL_MEM_FENCE)
#define READ(strip, k) \
  EACH(r, ROWS / 4) left[(k) % 2][r].vector = a[strip][k][y + r * DOWN]; \
  EACH(c, COLUMNS / 4) right[(k) % 2][c].vector = b[strip][k][x + c * ACROSS]

  FETCH();
  STORE(0);
  READ(0, 0);
#pragma unroll 1
  for (int start = DEPTH, strip = 0; start <= n; start += DEPTH) {
    // The last turn fetches its own strip again, which is cheaper than a branch.
    if (start < n) A += DEPTH / 4, B += DEPTH * pitch;
    FETCH();
    EACH(k, DEPTH) {
      if (k == DEPTH - 1) {
        strip ^= 1;
        STORE(strip);
      }
      READ(strip, (k + 1) % DEPTH);
      EACH(r, ROWS) EACH(c, COLUMNS / 4) sums[r][c].vector += left[k % 2][r / 4].lane[r % 4] * right[k % 2][c].vector;
    }
  }

  C += (get_group_id(1) * HEIGHT + 4 * y) * pitch + get_group_id(0) * (WIDTH / 4) + x;
  EACH(r, ROWS) EACH(c, COLUMNS / 4) C[(r / 4 * 4 * DOWN + r % 4) * pitch + c * ACROSS] = sums[r][c].vector;
}
