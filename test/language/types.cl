// For each scalar type T: b = a + the number of the component, in elements of `width` components, but for a slip in the very last one.
// One program with few launch shapes keeps the builds few. Large buffers need many work-items, since llvmpipe
// ends a work-item's loops after 65,535 turns.
#define EACH_COMPONENT                                                     \
  for (int e = get_global_id(0); e < n; e += get_global_size(0))           \
    for (int c = 0, at = e * (width == 3 ? 4 : width); c < width; c++, at++)
#define SLIP (wrong && e == n - 1 && c == width - 1)
#define COPY(T)                                                                       \
  kernel void copy_##T(global const T *a, global T *b, int n, int width, int wrong) { \
    EACH_COMPONENT b[at] = a[at] + c + SLIP;                                          \
  }
COPY(char) COPY(uchar) COPY(short) COPY(ushort) COPY(int) COPY(uint) COPY(long) COPY(ulong)
COPY(float)

kernel void copy_half(global const half *a, global half *b, int n, int width, int wrong) {
  EACH_COMPONENT vstore_half(SLIP ? 99.0f : vload_half(at, a) + c, at, b);
}

kernel void rotate3(global const float3 *a, global float3 *b, int wrong) {
  size_t i = get_global_id(0);
  b[i] = wrong ? a[i].zxy : a[i].yzx;
}

kernel void square(global ulong *a, ulong add, int wrong) {
  size_t i = get_global_id(0);
  a[i] = a[i] * a[i] + add + wrong;
}

typedef float real;
#ifdef cl_khr_fp64
COPY(double)
kernel void scalars(global double *out, char c, ulong u, float f, double d, int4 v, float3 w, real r) {
  double all[] = {c, u % 1000, f, d, v.x, v.w, w.x, w.z, r};
  for (int k = 0; k < 9; k++) out[k] = all[k];
}
#endif

typedef ushort2 halves;
typedef struct { float scale; int shift; } affine;
kernel void aliased(global float *out, real r, halves h) { out[0] = r + h.x + h.y; }
kernel void packed(global float *out, affine by) { out[0] = by.scale + by.shift; }
