// Each work-group transforms SIZE complex numbers in local memory, by Stockham's radix-2 passes, which need
// no reordering. An item computes one butterfly of each pass.
kernel void fft(global const float2 *in, global float2 *out) {
  local float2 data[SIZE];
  uint item = get_local_id(0);
  size_t first = get_group_id(0) * SIZE;
  float2 a = in[first + item], b = in[first + item + SIZE / 2];
  for (uint span = 1; span < SIZE; span *= 2) {
    uint k = item & (span - 1);
    float c = cospi((float)k / span), s = sinpi((float)k / span);
    float2 turned = (float2)(c * b.x + s * b.y, c * b.y - s * b.x);
    barrier(CLK_LOCAL_MEM_FENCE);
    data[2 * item - k] = a + turned;
    data[2 * item - k + span] = a - turned;
    barrier(CLK_LOCAL_MEM_FENCE);
    a = data[item];
    b = data[item + SIZE / 2];
  }
  out[first + item] = a;
  out[first + item + SIZE / 2] = b;
}
