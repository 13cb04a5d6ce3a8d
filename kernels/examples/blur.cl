// The mean of the square of pixels around each one. Beyond the picture's edges, the edge pixels repeat.
kernel void blur(global const uchar4 *in, global uchar4 *out) {
  int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
  uint4 sum = 0;
  for (int down = -RADIUS; down <= RADIUS; down++)
    for (int across = -RADIUS; across <= RADIUS; across++)
      sum += convert_uint4(in[clamp(y + down, 0, height - 1) * width + clamp(x + across, 0, width - 1)]);
  out[y * width + x] = convert_uchar4(sum / (uint)((2 * RADIUS + 1) * (2 * RADIUS + 1)));
}
