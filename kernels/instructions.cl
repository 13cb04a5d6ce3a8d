// The rates of single operations. Each work-item adds up `steps` results that do not wait for each other, so
// the output shows whether every step was taken. The suite defines T, and OPERATION(x, k).

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#ifdef OPERATION
kernel void repeat(global const T *seeds, global T *out, int steps) {
  T x = seeds[get_global_id(0)], total = 0;
  for (int k = 0; k < steps; k += 4) total += (OPERATION(x, k) + OPERATION(x, (k + 1))) + (OPERATION(x, (k + 2)) + OPERATION(x, (k + 3)));
  out[get_global_id(0)] = total;
}
#endif

// A square cannot be worked out for many steps at once, as a product with a constant can.
kernel void square_longs(global const ulong *seeds, global ulong *out, ulong addend, int steps) {
  ulong4 x = seeds[get_global_id(0)] + (ulong4)(0, 1, 2, 3);
  for (int k = 0; k < steps; k++) x = x * x + (addend + k);
  out[get_global_id(0)] = x.x + x.y + x.z + x.w;
}

// Neighbouring work-items take their turns in `ways` different iterations, in each of which the others idle.
kernel void diverge(global const uint *seeds, global uint *out, int ways, int steps) {
  uint x = seeds[get_global_id(0)];
  int own = get_global_id(0) % ways;
  // A compiler may not know that only one iteration does anything.
  for (volatile int way = 0; way < ways; way++)
    if (way == own)
      for (int k = 0; k < steps; k++) x = (x ^ (x >> 15)) * 2654435761u;
  out[get_global_id(0)] = x;
}

#ifdef EXCHANGE
kernel void exchange(global const uint *seeds, global uint *out, global uint *lanes, int steps) {
  uint x = seeds[get_global_id(0)], total = 0, size = get_max_sub_group_size();
  for (int k = 0; k < steps; k++) total += EXCHANGE(x ^ k, k & (size - 1));
  out[get_global_id(0)] = total;
  if (get_global_id(0) == 0) *lanes = size;
}
#endif
