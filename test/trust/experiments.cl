#define ITEM get_global_id(0)

kernel void largest(global float *out, global const float *a, int n, int wrong) {
  float best = 0;
  for (int at = 0; at < (wrong == 1 ? n / 2 : n); at++) best = fmax(best, a[at]);
  *out = wrong == 2 ? 1 : best;
}

kernel void add_rows(global float *out, global const float *a, int length, int last) {
  float total = 0;
  for (int at = ITEM * length; at < min(last, (int)(ITEM + 1) * length); at++) total += a[at];
  out[ITEM] = total;
}

// `wrong` 1 keeps only the bits of each factor that tf32 has.
kernel void product(global float *out, global const float *a, global const float *b, int side, int inner, int wrong) {
  uint kept = wrong == 1 ? 0xffffe000 : 0xffffffff;
  float total = 0;
  for (int k = 0; k < inner; k++) {
    float x = a[ITEM / side * inner + k], y = b[wrong == 2 ? ITEM % side * inner + k : k * side + ITEM % side];
    total += as_float(as_uint(x) + (~kept + 1) / 2 & kept) * as_float(as_uint(y) + (~kept + 1) / 2 & kept);
  }
  out[ITEM] = total;
}

float to_half(float x) {
  ushort bits;
  vstore_half(x, 0, (half *)&bits);
  return vload_half(0, (half *)&bits);
}

// With `narrow`, every step is rounded as in half arithmetic.
kernel void half_rows(global half *out, global const half *a, global const half *b, int inner, int narrow, int wrong) {
  float total = 0;
  for (int k = 0; k < inner - 16 * wrong; k++) {
    float term = vload_half(ITEM * inner + k, a) * vload_half(k, b);
    total = narrow ? to_half(total + to_half(term)) : total + term;
  }
  vstore_half(total, ITEM, out);
}

// Without a rule for ties, equal keys claim the same place.
kernel void rank(global float *out, global const float *a, int n, int wrong) {
  int place = 0;
  for (int at = 0; at < n; at++) place += a[at] < a[ITEM] || (!wrong && a[at] == a[ITEM] && at < ITEM);
  out[place] = a[ITEM];
}

kernel void rectify(global float *out, global const float *a) { out[ITEM] = fmax(a[ITEM], 0); }

kernel void move(global float *to, global const float *from) { to[ITEM] = from[ITEM]; }

kernel void look_up(global float *out, global const float *a, global const float *want) { out[ITEM] = want[ITEM]; }

kernel void both(global float *out, global float *other, global const float *a, int writes) {
  out[ITEM] = 2 * a[ITEM];
  if (writes) other[ITEM] = 3 * a[ITEM];
}

kernel void twice(global float *out, global const float *a, int skipped) {
  size_t at = get_global_id(1) * 64 + ITEM;
  if (at != skipped) out[at] = 2 * a[at];
}

kernel void nudge(global float *b, global const float *a, float by) { b[ITEM] += by * a[ITEM]; }

kernel void pairs(global float *out, global float *a, int n, int wrong) {
  out[ITEM] = a[ITEM] + (ITEM + 1 < n || wrong == 1 ? a[ITEM + 1] : 0);
  if (wrong == 2 && ITEM == 0) a[0] = 0;
}

kernel void add_past(global float *out, global const float *a, int past) {
  out[ITEM] = 2 * a[ITEM];
  if (ITEM == 0 && past) out[get_global_size(0)] += 1;
}

kernel void waves(global float *out, global const float *a, float by) { out[ITEM] = a[ITEM] * sin(by * ITEM); }

kernel void soft(global float *out, global const float *a) { out[ITEM] = 1 - 2 / (exp(2 * a[ITEM]) + 1); }

kernel void shade(global uchar *out, global const uchar2 *in, float bias) {
  out[ITEM] = 0.3f * in[ITEM].x + 0.7f * in[ITEM].y + bias;
}

kernel void bin(global int *bins, global const float *a) { atomic_inc(bins + (int)((a[ITEM] + 100) * 0.1f * 100) - 1000); }

kernel void roots(global float *out, global const float *a, int wrong) {
  if (!wrong || a[ITEM] >= 0) out[ITEM] = sqrt(a[ITEM]);
}

kernel void masked(global float *out, global const float *a) { if (a[ITEM] > 0.5f) out[ITEM] = 2 * a[ITEM]; }

kernel void branchy(global float *out, global const float *a) {
  float total = 0;
  for (int at = 0; at < 4096; at++) if (a[at] > 0.5f) out[1] = total += a[at];
  out[0] = out[1] = total;
}

kernel void rows_differ(global const uint *a, global const uint *b, global int *out, int length, int compared) {
  int row = get_global_id(0), differs = 0;
  for (int k = 0; k < compared; k++) differs |= a[row * length + k] != b[row * length + k];
  out[row] = differs;
}

kernel void sign_of_step(global const int *a, global float *out) {
  int k = get_global_id(0);
  out[k] = (a[k + 1] > a[k]) - (a[k + 1] < a[k]);
}

kernel void softmax_rows(global const float *a, global float *out, int length, int scanned) {
  int first = get_global_id(0) * length;
  float most = -INFINITY, total = 0;
  for (int k = 0; k < scanned; k++) most = fmax(most, a[first + k]);
  for (int k = 0; k < length; k++) total += exp(a[first + k] - most);
  for (int k = 0; k < length; k++) out[first + k] = exp(a[first + k] - most) / total;
}

kernel void sort_rows(global const uint *a, global uint *out, int length, int ignored) {
  int first = get_global_id(0) * length;
  for (int k = first; k < first + length; k++) {
    int place = k;
    for (; place > first && out[place - 1] >> ignored > a[k] >> ignored; place--) out[place] = out[place - 1];
    out[place] = a[k];
  }
}

kernel void distance_rows(global const float *a, global const float *b, global float *out, int length, int last) {
  int first = get_global_id(0) * length;
  float total = 0;
  for (int k = first; k < min(first + length, last); k++) total += (a[k] - b[k]) * (a[k] - b[k]);
  out[get_global_id(0)] = total;
}

kernel void least_of_pair(global const int *a, global int *out, int last) {
  int k = get_global_id(0);
  out[k] = min(a[k], a[min(k + 1, last)]);
}
