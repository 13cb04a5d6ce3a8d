// Streams through global memory. The suite defines WIDTH, GROUP, and DEPTH: vectors for each work-item.
//
// A work-group covers one unbroken block of DEPTH * GROUP vectors, and neighbouring items take
// neighbouring vectors. Each item has all its loads in flight before it needs the first.

#include "vector.h"

typedef VECTOR(float) floats;
typedef VECTOR(uint) uints;

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define EACH(k) _Pragma("unroll") for (int k = 0; k < DEPTH; k++)
#define AT(k) (get_group_id(0) * (DEPTH * GROUP) + get_local_id(0) + (k) * GROUP)

// One sum for each group keeps the writes negligible, and still depends on every word read.
KERNEL read(global const uints *restrict words, global uint *restrict sums) {
  local uint total;
  if (get_local_id(0) == 0) total = 0;
  uints sum = 0;
  EACH(k) sum += words[AT(k)];
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, TOTAL(sum));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) sums[get_group_id(0)] = total;
}

// Writes a hash of the index, which memory that compresses its contents cannot shrink.
KERNEL write(global uints *restrict hashes) {
  EACH(k) {
    uints x = ((uint)AT(k) * WIDTH + LANES(uint)) * 2654435761u;
    hashes[AT(k)] = x ^ (x >> 15);
  }
}

KERNEL copy(global floats *restrict a, global const floats *restrict b) {
  EACH(k) a[AT(k)] = b[AT(k)];
}

KERNEL scale(global floats *restrict a, global const floats *restrict b, float factor) {
  EACH(k) a[AT(k)] = factor * b[AT(k)];
}

KERNEL add(global floats *restrict a, global const floats *restrict b, global const floats *restrict c) {
  EACH(k) a[AT(k)] = b[AT(k)] + c[AT(k)];
}

KERNEL triad(global floats *restrict a, global const floats *restrict b, global const floats *restrict c,
             float factor) {
  EACH(k) a[AT(k)] = b[AT(k)] + factor * c[AT(k)];
}

// Gives each group's part of the dot product.
KERNEL dot_parts(global const floats *restrict b, global const floats *restrict c, global float *restrict parts) {
  local float sums[GROUP];
  size_t item = get_local_id(0);
  floats sum = 0;
  EACH(k) sum += b[AT(k)] * c[AT(k)];
  sums[item] = TOTAL(sum);
  barrier(CLK_LOCAL_MEM_FENCE);
  // Two short serial passes need fewer barriers than a tree.
  if (item < 16) {
    for (size_t other = item + 16; other < GROUP; other += 16) sums[item] += sums[other];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) {
    float total = 0;
    for (int other = 0; other < min(16, GROUP); other++) total += sums[other];
    parts[get_group_id(0)] = total;
  }
}
