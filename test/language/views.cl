#define AT(T, base, offset) ((global T *)((base) + (offset)))

// `wrong` names a fault: 1 a wrong value, 2 a write between the views, 3 a read past the input, 4 a write to the input,
// 5 half of the output.
kernel void twice(global char *src, ulong from, global char *dst, ulong to, int wrong) {
  size_t k = get_global_id(0), last = get_global_size(0) - 1;
  if (wrong == 5 && k > last / 2) return;
  AT(float, dst, to)[k] = (wrong == 1 && k == 7 ? 3 : 2) * AT(float, src, from)[k];
  if (k != last) return;
  if (wrong == 2) AT(float, dst, to)[k + 40] = 1;
  if (wrong == 3) AT(float, dst, to)[k] += 1e-30f * AT(float, src, from)[k + 1];
  if (wrong == 4) AT(float, src, from)[k] = 5;
}

kernel void two_outputs(global const char *src, global char *dst, int n) {
  int k = get_global_id(0);
  AT(float, dst, 4 * n)[k] = 2 * AT(const float, src, 0)[k];
  AT(float, dst, 8 * n)[k] = 3;
}

kernel void scale(global const float *x, global float *y, int wrong) {
  y[get_global_id(0)] = (2 + wrong) * x[get_global_id(0)];
}

kernel void bump(global char *arena, ulong at, int wrong) {
  AT(uint, arena, at)[get_global_id(0)] += 1 + wrong;
}

kernel void from_pixels(read_only image1d_buffer_t pixels, global float4 *y, int wrong) {
  int k = get_global_id(0);
  y[k] = 2 * read_imagef(pixels, k ^ wrong);
}

kernel void to_pixels(global const float4 *x, write_only image1d_buffer_t pixels, int wrong) {
  int k = get_global_id(0);
  write_imagef(pixels, k, 2 * x[k ^ wrong]);
}
