// Two reads, four operations and one write for each element.
kernel void blend(global const float *a, global const float *b, global float *c) {
  size_t i = get_global_id(0);
  float sum = a[i] + b[i];
  c[i] = sum * sum * a[i] / 2;
}
