// C = A times B transposed, for N × N halves, summed in floats on the matrix units of NVIDIA's Hopper.
//
// A group makes 128 × 256 results: each half of its 256 items keeps 64 rows in registers. Strips of 64 columns of A and
// B pass through a ring of STAGES places in local memory, so that some arrive while one is multiplied.

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < count; k++)

#define STAGES 4
#define HEIGHT 128
#define WIDTH 256
#define STRIPS (N / 64)
// A stage has a row of 128 bytes for each row of the tile, and then one for each column.
#define STAGE_BYTES ((HEIGHT + WIDTH) * 128)

#define SUMS4(k) "+f"(sums[k]), "+f"(sums[k + 1]), "+f"(sums[k + 2]), "+f"(sums[k + 3])
#define SUMS16(k) SUMS4(k), SUMS4(k + 4), SUMS4(k + 8), SUMS4(k + 12)
#define SUMS SUMS16(0), SUMS16(16), SUMS16(32), SUMS16(48), SUMS16(64), SUMS16(80), SUMS16(96), SUMS16(112)
#define TEN(t) "%" #t "0, %" #t "1, %" #t "2, %" #t "3, %" #t "4, %" #t "5, %" #t "6, %" #t "7, %" #t "8, %" #t "9, "
#define LIST TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) \
  "%120, %121, %122, %123, %124, %125, %126, %127"

// Tells `wgmma` where rows lie: their address, a stride that is unused, 1,024 bytes from each eight to the next, and that they are swizzled.
#define DESCRIPTOR(address) ((ulong)((address) / 16) | 1UL << 16 | 64UL << 32 | 1UL << 62)

// Starts the copy of a strip. A row's eight pieces of 16 bytes are swizzled, so that columns spread over the banks.
void fetch(uint ring, global const half *A, global const half *B, int strip) {
  uint row = get_local_id(0) / 8, piece = get_local_id(0) % 8;
  uint to = ring + strip % STAGES * STAGE_BYTES + row * 128 + (piece ^ row % 8) * 16;
  uint from = row * N + strip * 64 + piece * 8;
  if (strip < STRIPS) {
    EACH(k, (HEIGHT + WIDTH) / 32) {
      global const half *rows = k < HEIGHT / 32 ? A + k * 32 * N : B + (k * 32 - HEIGHT) * N;
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(to + k * 32 * 128), "l"(rows + from) : "memory");
    }
  }
  asm volatile("cp.async.commit_group;" ::: "memory");
}

// The first dimension of the launch is a band of few rows, so groups that run together share their strips in the cache.
kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void product(global const half *A, global const half *B, global half *C) {
  int top = (get_group_id(2) * get_num_groups(0) + get_group_id(0)) * HEIGHT, left = get_group_id(1) * WIDTH;
  int item = get_local_id(0);
  float sums[128] = {0};

  // The target sm_90a allows more local memory than OpenCL's compiler does, so PTX declares it.
  uint ring;
  asm volatile("{ .shared .align 1024 .b8 ring[%1]; mov.u32 %0, ring; }" : "=r"(ring) : "n"(STAGES * STAGE_BYTES));
  A += (size_t)top * N;
  B += (size_t)left * N;
  EACH(strip, STAGES - 2) fetch(ring, A, B, strip);

#pragma unroll 1
  for (int strip = 0; strip < STRIPS; strip++) {
    // Past the barrier, this strip has arrived, and nobody reads the one before the last.
    asm volatile("cp.async.wait_group %0; fence.proxy.async.shared::cta;" :: "n"(STAGES - 3) : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    uint stage = ring + strip % STAGES * STAGE_BYTES;
    ulong a = DESCRIPTOR(stage + item / 128 * 64 * 128), b = DESCRIPTOR(stage + HEIGHT * 128);
    asm volatile("wgmma.fence.sync.aligned;" : SUMS :: "memory");
    EACH(k, 4) {
      asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {" LIST "}, %128, %129, 1, 1, 1, 0, 0;"
                   : SUMS : "l"(a + 2 * k), "l"(b + 2 * k));
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    fetch(ring, A, B, strip + STAGES - 2);
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS :: "memory");

  // Each 32 items have 16 rows. Item 4g + t of them has rows g and g + 8, and columns 2t and 2t + 1 of each eight.
  global uint *pairs = (global uint *)(C + (size_t)(top + item / 32 * 16 + item % 32 / 4) * N + left) + item % 4;
  EACH(k, 64) {
    uint pair;
    asm volatile("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(sums[2 * k]), "f"(sums[2 * k + 1]));
    pairs[k % 2 * 8 * (N / 2) + k / 2 * 4] = pair;
  }
}
