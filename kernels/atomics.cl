// Atomic additions of random values. The suite defines GROUP, TARGETS and REPEATS. The fewer the targets,
// the more items contend for each.

kernel void add_global(global const uint *values, volatile global uint *counters) {
  uint value = values[get_global_id(0)];
  for (uint k = 0; k < REPEATS; k++) atomic_add(&counters[get_global_id(0) % TARGETS], value + k);
}

// Each group adds into counters of its own, and stores them at the end.
kernel void add_local(global const uint *values, global uint *counters) {
  volatile local uint own[GROUP];
  size_t item = get_local_id(0);
  own[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint value = values[get_global_id(0)];
  for (uint k = 0; k < REPEATS; k++) atomic_add(&own[item % TARGETS], value + k);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < TARGETS) counters[get_group_id(0) * TARGETS + item] = own[item];
}
