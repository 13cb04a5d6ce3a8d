// Transforms of SIZE complex numbers by Stockham's passes, which need no reordering. A work-item keeps eight numbers
// in registers, so a pass of radix 8 does the work of three of radix 2 between two barriers. A group takes ROWS transforms.
#define ITEMS (SIZE / 8)
// One unused place in 17 spreads the stores of a pass over the banks.
#define PADDED(at) ((at) + (at) / 16)

float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
float2 times_minus_i(float2 a) { return (float2)(a.y, -a.x); }

// Transforms of 2, 4 and 8 numbers in place, which lie `step` apart.
void transform2(float2 *v, int step) {
  float2 a = v[0], b = v[step];
  v[0] = a + b;
  v[step] = a - b;
}

void transform4(float2 *v, int step) {
  transform2(v, 2 * step);
  transform2(v + step, 2 * step);
  float2 a = v[0], b = v[step], c = v[2 * step], d = times_minus_i(v[3 * step]);
  v[0] = a + b;
  v[step] = c + d;
  v[2 * step] = a - b;
  v[3 * step] = c - d;
}

void transform8(float2 *v) {
  transform4(v, 2);
  transform4(v + 1, 2);
  float2 eighth = (float2)(M_SQRT1_2_F, -M_SQRT1_2_F);
  float2 even[4] = {v[0], v[2], v[4], v[6]};
  float2 odd[4] = {v[1], times(v[3], eighth), times_minus_i(v[5]), times_minus_i(times(v[7], eighth))};
  for (int k = 0; k < 4; k++) {
    v[k] = even[k] + odd[k];
    v[k + 4] = even[k] - odd[k];
  }
}

// Multiplies the k-th of `count` numbers by the k-th power of `root`.
void twiddle(float2 *v, int step, int count, float2 root) {
  float2 power = root;
  for (int k = 1; k < count; k++) {
    v[k * step] = times(v[k * step], power);
    power = times(power, root);
  }
}

// `roots` has the first half of the SIZE-th roots of unity.
kernel void fft(global const float2 *in, global const float2 *roots, global float2 *out) {
  local float2 rows[ROWS][PADDED(SIZE)];
  local float2 *row = rows[get_local_id(1)];
  uint item = get_local_id(0), span = 1;
  size_t first = get_global_id(1) * SIZE + item;
  float2 v[8];
  for (int k = 0; k < 8; k++) v[k] = in[first + k * ITEMS];

  for (; span * 8 < SIZE; span *= 8) {
    uint place = item & (span - 1);
    if (span > 1) twiddle(v, 1, 8, roots[place * (ITEMS / span)]);
    transform8(v);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++) row[PADDED(8 * (item - place) + place + k * span)] = v[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++) v[k] = row[PADDED(item + k * ITEMS)];
  }

  // The last pass has the radix that is left, and leaves each number with the work-item that stores it.
  for (int k = 0; k < 8 / LAST; k++) {
    twiddle(v + k, 8 / LAST, LAST, roots[item + k * ITEMS]);
    if (LAST == 2) transform2(v + k, 4);
    if (LAST == 4) transform4(v + k, 2);
    if (LAST == 8) transform8(v);
  }
  for (int k = 0; k < 8; k++) out[first + k * ITEMS] = v[k];
}
