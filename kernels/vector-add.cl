// Four additions in each work-item, at an index that wraps. Many items store the same sums to one place.
kernel void add_wrapped(global const float *a, global const float *b, global float *c, uint length) {
  size_t at = get_global_id(0) & (length / 4 - 1);
  vstore4(vload4(at, a) + vload4(at, b), at, c);
}

kernel void add_scalar(global const float *a, global const float *b, global float *c) {
  size_t i = get_global_id(0);
  c[i] = a[i] + b[i];
}
