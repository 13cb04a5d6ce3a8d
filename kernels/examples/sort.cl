// A bitonic sort. Each item orders one pair of keys that lie `stride` apart, in a run of `size` keys.

size_t lower_of_pair(size_t item, uint stride) { return 2 * item - (item & (stride - 1)); }

// Every other run is put in descending order, so that two together can be merged.
uint2 ordered(uint a, uint b, uint size) {
  return (2 * get_global_id(0) & size) ? (uint2)(max(a, b), min(a, b)) : (uint2)(min(a, b), max(a, b));
}

kernel void merge_far(global uint *keys, uint size, uint stride) {
  size_t at = lower_of_pair(get_global_id(0), stride);
  uint2 pair = ordered(keys[at], keys[at + stride], size);
  keys[at] = pair.x;
  keys[at + stride] = pair.y;
}

// All the strides whose pairs lie within one work-group's keys, in local memory.
kernel void merge_near(global uint *keys, uint size, local uint *tile) {
  uint item = get_local_id(0), group = get_local_size(0);
  keys += 2 * get_group_id(0) * group;
  tile[item] = keys[item];
  tile[item + group] = keys[item + group];
  for (uint stride = min(size / 2, group); stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    size_t at = lower_of_pair(item, stride);
    uint2 pair = ordered(tile[at], tile[at + stride], size);
    tile[at] = pair.x;
    tile[at + stride] = pair.y;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  keys[item] = tile[item];
  keys[item + group] = tile[item + group];
}
