#define ITEM get_global_id(0)

uint slowly(uint x) {
  for (int turn = 0; turn < 2000; turn++) x = (x ^ x >> 15) * 2654435761u;
  return x | 1;
}

kernel void queue(global uint *out, global const uint *a, global int *ticket, int n) {
  for (int at; (at = atomic_inc(ticket)) < n;) out[at] = a[at] + 1;
}

kernel void flagged(global uint *out, global const uint *a, global int *done, int wrong) {
  if (wrong && done[ITEM]) return;
  out[ITEM] = a[ITEM] + 1;
  done[ITEM] = 1;
}

kernel void lazy(global uint *out, global const uint *a, int wrong) {
  if (!wrong || out[ITEM] == 0) out[ITEM] = slowly(a[ITEM]);
}

kernel void sort(global uint *keys, int n) {
  for (int next = 1; next < n && ITEM == 0; next++) {
    uint key = keys[next];
    int at = next;
    for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

// An item rests once its value has halved to zero, which takes some runs.
kernel void relax(global uint *level, global uint *out, global const uint *a) {
  if (level[ITEM] == 0) return;
  level[ITEM] /= 2;
  out[ITEM] = slowly(a[ITEM]);
}

kernel void axpy(global float *y, global const float *x, float keep) { y[ITEM] = keep * y[ITEM] + 2 * x[ITEM]; }

kernel void histogram(global uint *bins, global const uint *a) { atomic_inc(bins + a[ITEM] % 4); }

kernel void append(global uint *out, global const uint *a, global int *used, int stride) {
  out[(long)(atomic_inc(used) / get_global_size(0)) * stride + ITEM] = a[ITEM] + 1;
}

// It counts its runs in a buffer that it declares to be constant.
kernel void tires(global uint *out, global const uint *a, global const uint *hidden, int wrong) {
  global uint *runs = (global uint *)hidden;
  out[ITEM] = a[ITEM] + (wrong && runs[ITEM] > 3 ? 2 : 1);
  runs[ITEM]++;
}

kernel void ordered(global uint *out, global const uint *a, global uint *turn) {
  out[(ITEM + turn[0]) % get_global_size(0)] = a[ITEM];
}

kernel void advance(global uint *turn) { if (ITEM == 0) turn[0]++; }
