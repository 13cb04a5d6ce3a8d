// Keeps NVIDIA's matrix units busy, through inline PTX. The suite defines FORM, the instruction; INPUT, PTX's
// name for the type of A and B; K, how many of those make a slice; SUM, the accumulators' type; SLICES, COLUMNS and LAPS.
//
// A group of 128 items multiplies the 64 rows of A by the COLUMNS rows of B, each row being SLICES slices of eight
// words, and does so `rounds` times. It stores the product with every eighth column added together. Each of its
// four warps takes 16 rows, and the lanes of a warp share them out as the instructions require: lane 4g + t
// has rows g and g + 8, words t and t + 4 of each slice, and columns 2t and 2t + 1 of each eight.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define TEXT_(...) #__VA_ARGS__
#define TEXT(...) TEXT_(__VA_ARGS__)
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < count; k++)

#define FORM_mma 1
#define FORM_wide 2
#define FORM_wgmma 3
#define IS(form) (PASTE(FORM_, FORM) == FORM_##form)

// For each type of accumulator: its name in PTX, the constraints for it and for a word of input, and that word.
#define NAME_int "s32"
#define NAME_float "f32"
#define NAME_double "f64"
#define SUM_int "+r"
#define SUM_float "+f"
#define SUM_double "+d"
#define IN_int "r"
#define IN_float "r"
#define IN_double "d"
#define WORD_int uint
#define WORD_float uint
#define WORD_double double
#define TYPES PASTE(NAME_, SUM) "." TEXT(INPUT) "." TEXT(INPUT)
#define ACC(x) PASTE(SUM_, SUM)(x)
#define IN(x) PASTE(IN_, SUM)(x)
typedef PASTE(WORD_, SUM) word;

#define LANE_G (get_local_id(0) % 32 / 4)
#define LANE_T (get_local_id(0) % 4)
#define ROW (get_local_id(0) / 32 * 16 + LANE_G)
#define WORD(matrix, row, slice, k) ((global const word *)matrix)[((row) * SLICES + (slice)) * 8 + (k) * 4 + LANE_T]
#define KERNEL kernel __attribute__((reqd_work_group_size(128, 1, 1))) void

#define LOAD_A(a) EACH(slice, SLICES) EACH(k, 4) a[slice][k] = WORD(A, ROW + k % 2 * 8, slice, k / 2)
#define STORE(total) EACH(k, 4) C[(get_group_id(0) * 64 + ROW + k / 2 * 8) * 8 + 2 * LANE_T + k % 2] = total[k]

#if !IS(wgmma)
// `mma`, for compute capability 8.0 and later: one warp multiplies 16 rows by 8 columns, all in registers.
KERNEL multiply(global const void *A, global const void *B, global SUM *C, int rounds) {
  word a[SLICES][4], b[COLUMNS / 8][SLICES][2];
  SUM d[COLUMNS / 8][4] = {0}, total[4] = {0};
  LOAD_A(a);
  EACH(block, COLUMNS / 8) EACH(slice, SLICES) EACH(k, 2) b[block][slice][k] = WORD(B, 8 * block + LANE_G, slice, k);

#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
    EACH(slice, SLICES) EACH(block, COLUMNS / 8) {
      SUM *sum = d[block];
      word *x = a[slice], *y = b[block][slice];
#if IS(mma) && defined(DOUBLES)
      // The only shape for doubles before 9.0 is a quarter of the size.
      EACH(k, 4) asm volatile("mma.sync.aligned.m8n8k4.row.col." TYPES ".f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                              : ACC(sum[k % 2 * 2]), ACC(sum[k % 2 * 2 + 1]) : IN(x[k]), IN(y[k / 2]));
#else
      asm volatile("mma.sync.aligned.m16n8k" TEXT(K) ".row.col." TYPES "." PASTE(NAME_, SUM)
                   " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : ACC(sum[0]), ACC(sum[1]), ACC(sum[2]), ACC(sum[3])
                   : IN(x[0]), IN(x[1]), IN(x[2]), IN(x[3]), IN(y[0]), IN(y[1]));
#endif
    }
  }
  EACH(block, COLUMNS / 8) EACH(k, 4) total[k] += d[block][k];
  STORE(total);
}

#else
// `wgmma`, for the target sm_90a: the four warps together multiply 64 rows by 256 columns, which lie in local
// memory. Some types take further operands: the signs of A and B, and whether B is transposed.
#define OPTIONS_f16 ", 1, 1, 0"
#define OPTIONS_bf16 ", 1, 1, 0"
#define OPTIONS_tf32 ", 1, 1"
#define OPTIONS_e4m3 ", 1, 1"
#define OPTIONS_s8 ""
#define ACC4(k) ACC(d[k]), ACC(d[k + 1]), ACC(d[k + 2]), ACC(d[k + 3])
#define ACC32(k) ACC4(k), ACC4(k + 4), ACC4(k + 8), ACC4(k + 12), ACC4(k + 16), ACC4(k + 20), ACC4(k + 24), ACC4(k + 28)
#define ACC128 ACC32(0), ACC32(32), ACC32(64), ACC32(96)
#define TEN(t) "%" #t "0, %" #t "1, %" #t "2, %" #t "3, %" #t "4, %" #t "5, %" #t "6, %" #t "7, %" #t "8, %" #t "9, "
#define LIST128 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) \
  "%120, %121, %122, %123, %124, %125, %126, %127"

// The instruction reads B as blocks of 8 rows by 16 bytes. A descriptor holds the first block's address, and
// the distances to the next along the row and to the next below it, all in units of 16 bytes.
#define DESCRIPTOR(address) ((ulong)(address) / 16 | (ulong)COLUMNS << 16 | (ulong)8 << 32)

// The accumulators start afresh after LAPS rounds, since they cut each sum short.
KERNEL multiply(global const void *A, global const void *B, global SUM *C, int rounds) {
  local uint4 b[SLICES][2][COLUMNS];
  word a[SLICES][4];
  SUM d[128] = {0}, total[4] = {0};
  LOAD_A(a);
  for (int column = get_local_id(0); column < COLUMNS; column += 128) {
    EACH(slice, SLICES) EACH(k, 2) b[slice][k][column] = ((global const uint4 *)B)[(column * SLICES + slice) * 2 + k];
  }
  asm volatile("fence.proxy.async;" ::: "memory");
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (int round = 0; round < rounds; round += LAPS) {
#pragma unroll 1
    for (int lap = 0; lap < LAPS; lap++) {
      asm volatile("wgmma.fence.sync.aligned;" : ACC128 :: "memory");
      EACH(slice, SLICES) {
        asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %133, 0; "
                     "wgmma.mma_async.sync.aligned.m64n256k" TEXT(K) "." TYPES
                     " {" LIST128 "}, {%128, %129, %130, %131}, %132, adds" PASTE(OPTIONS_, INPUT) "; }"
                     : ACC128
                     : IN(a[slice][0]), IN(a[slice][1]), IN(a[slice][2]), IN(a[slice][3]), "l"(DESCRIPTOR(b[slice])),
                       "r"(lap + slice));
      }
      asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" : ACC128 :: "memory");
    EACH(k, 128) total[k % 4] += d[k];
  }
  STORE(total);
}
#endif
