// An inclusive prefix sum. A work-group takes `depth` rows of as many uint4 as it has items.

// The sum of `value` over this item and those before it. The last of `sums` then holds the group's total.
uint scan_group(uint value, local uint *sums) {
  size_t item = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  sums[item] = value;
  for (size_t back = 1; back < get_local_size(0); back *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    value += item >= back ? sums[item - back] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[item] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

size_t place(int row, int depth) {
  return (get_group_id(0) * depth + row) * get_local_size(0) + get_local_id(0);
}

kernel void total(global const uint4 *in, global uint *totals, int depth, local uint *sums) {
  uint4 sum = 0;
  for (int row = 0; row < depth; row++) sum += in[place(row, depth)];
  uint all = scan_group(sum.x + sum.y + sum.z + sum.w, sums);
  if (get_local_id(0) == get_local_size(0) - 1) totals[get_group_id(0)] = all;
}

// Each group first adds up the totals of the groups before it.
kernel void scan(global const uint4 *in, global const uint *totals, global uint4 *out, int depth, local uint *sums) {
  size_t last = get_local_size(0) - 1;
  uint before = 0;
  for (size_t k = get_local_id(0); k < get_group_id(0); k += get_local_size(0)) before += totals[k];
  scan_group(before, sums);
  before = sums[last];
  for (int row = 0; row < depth; row++) {
    uint4 own = in[place(row, depth)];
    own.y += own.x;
    own.z += own.y;
    own.w += own.z;
    out[place(row, depth)] = own + (before + scan_group(own.w, sums) - own.w);
    before += sums[last];
  }
}
