kernel void look(read_only image2d_t picture, global float *out, sampler_t sampler, float x) {
  out[0] = read_imagef(picture, sampler, (float2)(x, 0.5f)).x;
}
