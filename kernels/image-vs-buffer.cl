// The same copy of RGBA float pixels, through a buffer and through an image.

kernel void copy_buffer(global const float4 *in, global float4 *out) {
  size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  out[at] = in[at];
}

kernel void copy_image(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, at));
}
