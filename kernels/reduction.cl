// One pass of a sum: each work-group reduces DEPTH values an item to one.
kernel void reduce(global const uint *in, global uint *out, uint count, local uint *sums) {
  size_t item = get_local_id(0), group = get_local_size(0);
  uint sum = 0;
#pragma unroll
  for (int k = 0; k < DEPTH; k++) {
    size_t at = (get_group_id(0) * DEPTH + k) * group + item;
    sum += at < count ? in[at] : 0;
  }
  sums[item] = sum;
  for (size_t active = group / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < active) sums[item] += sums[item + active];
  }
  if (item == 0) out[get_group_id(0)] = sums[0];
}
