// Copies from an address that is not aligned, and chains of dependent loads outside global memory.

kernel void copy_shifted(global const uint *from, global uint4 *to, int shift) {
  to[get_global_id(0)] = vload4(get_global_id(0), from + shift);
}

// Each run goes on from where the last ended.
#define CHASE(next)                                 \
  uint at = *position;                              \
  for (int hop = 0; hop < hops; hop++) at = (next); \
  *position = at;

kernel void chase_local(global const uint *chain, global uint *position, local uint *copy, int links, int hops) {
  for (int link = 0; link < links; link++) copy[link] = chain[link];
  CHASE(copy[at])
}

kernel void chase_constant(constant uint *chain, global uint *position, int hops) {
  CHASE(chain[at])
}

#ifdef IMAGE
kernel void chase_image(read_only image1d_t chain, global uint *position, int hops) {
  CHASE(read_imageui(chain, (int)at).x)
}
#endif
