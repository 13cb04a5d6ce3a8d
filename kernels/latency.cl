// A chain of dependent loads. Each link has a cache line to itself: the suite defines SPACING, in words.

// A full-period congruence visits every link once, in an order that no prefetcher follows.
kernel void weave(global uint *chain, uint factor, uint addend) {
  uint link = get_global_id(0), links = get_global_size(0);
  chain[link * SPACING] = ((link * factor + addend) & (links - 1)) * SPACING;
}

// Each run goes on from where the last ended, so a long chain is never walked where it is still cached.
kernel void chase(global const uint *chain, global uint *position, int hops) {
  uint at = *position;
#pragma unroll 16
  for (int hop = 0; hop < hops; hop++) at = chain[at];
  *position = at;
}
