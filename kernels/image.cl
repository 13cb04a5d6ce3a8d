// Reads and writes 2D images. The suite defines ROWS: pixels for each work-item, down one column.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

// Each pixel is read once, and the output is the sum of all its channels.
kernel void read_pixels(read_only image2d_t picture, global float *sums) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0;
#pragma unroll
  for (int row = 0; row < ROWS; row++) sum += read_imagef(picture, nearest, (int2)(x, y * ROWS + row));
  sums[y * get_global_size(0) + x] = sum.x + sum.y + sum.z + sum.w;
}

kernel void copy_pixels(read_only image2d_t picture, write_only image2d_t twin) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(twin, at, read_imagef(picture, nearest, at));
}
