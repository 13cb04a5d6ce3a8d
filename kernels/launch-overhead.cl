// Copies PER_ITEM vectors in each work-item.
kernel void copy(global const float4 *in, global float4 *out) {
  for (size_t k = 0; k < PER_ITEM; k++) {
    size_t at = get_global_id(0) + k * get_global_size(0);
    out[at] = in[at];
  }
}
