// A line that ends in a comment with the name of its kernel is where that kernel must be reported.
// Each kernel is meant to copy `in` to `out`.

#define START size_t i = get_global_id(0), l = get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

typedef struct { char tag; float value; } Padded;

kernel void padding(global const float *in, global float *out, global Padded *records) {
  START;
  local Padded tile[16];
  Padded own;
  own.tag = 1;
  own.value = in[i];
  tile[l] = own;
  SYNC;
  records[i] = tile[l];
  out[i] = records[i].value;
}

kernel void three_of_four(global const float *in, global float *out, global float3 *points) {
  START;
  local float3 tile[16];
  float3 own;
  own.x = own.y = own.z = in[i];
  tile[l] = own;
  SYNC;
  points[i] = tile[l];
  out[i] = fmax(points[i], 0).y;
}

kernel void part_of_vector(global const float *in, global float *out, global float4 *spare) {
  START;
  float4 own;
  own.xy = in[i];
  spare[i] = fabs(own);
  out[i] = spare[i].y;
}

kernel void copy_of_unset(global const float *in, global float *out, global float4 *spare) {
  START;
  local float tile[32];
  tile[2 * l] = in[i];
  SYNC;
  spare[i].xy = vload2(l, tile);
  out[i] = spare[i].x;
}

kernel void masked(global const float *in, global float *out, global const int *zeros) {
  START;
  local int never[16];
  out[i] = in[i] + (never[l] & zeros[i]);
}

kernel void filled(global const float *in, global float *out, global int *zeros) {
  START;
  if (atomic_inc(zeros + i) == 0) out[i] = in[i];
}

kernel void image(global const float *in, global float *out, read_only image2d_t ones) {
  START;
  out[i] = in[i] * read_imagef(ones, (int2)(l, i / get_image_width(ones))).x;
}

kernel void view(global const float *in, global float *out, global const int *upper) {
  START;
  if (upper[l] == 0) out[i] = in[i];
}

kernel void pointer_result(global const float *in, global float *out) {
  START;
  float whole, part = modf(in[i], &whole);
  out[i] = whole + part;
}

kernel void inner(global const float *from, global float *to, local float *room) {
  to[get_global_id(0)] = room[get_local_id(0)];
}

kernel void calls_a_kernel(global const float *in, global float *out) {
  START;
  local float tile[16];
  tile[l] = in[i];
  SYNC;
  inner(in, out, tile);
}

kernel void sum(global const float *in, global float *out, global int *zeros) {
  START;
  local float tile[16];
  zeros[i] += 1; // Oclgrind's trace takes a filled buffer for unset.
  tile[l] += in[i]; // sum
  SYNC;
  out[i] = tile[l];
}

kernel void maximum(global const float *in, global float *out) {
  START;
  local int best[16];
  atomic_max(best + l, as_int(in[i])); // maximum
  out[i] = as_float(best[l]);
}

kernel void times_zero(global const float *in, global float *out, global const int *zeros) {
  START;
  local float never[16];
  out[i] = in[i] + never[l] * zeros[i]; // times_zero
}

kernel void flag(global const float *in, global float *out) {
  START;
  local uchar skip;
  if (in[i] < 0) skip = 1;
  SYNC;
  if (!skip) out[i] = in[i]; // flag
}

kernel void variable(global const float *in, global float *out, global const int *zeros) {
  START;
  float total;
  for (int k = 0; k <= zeros[i]; k++) total += in[i];
  out[i] = total; // variable
}

kernel void array(global const float *in, global float *out, global const int *zeros) {
  START;
  float totals[8];
  totals[l % 8] += in[i];
  out[i] = totals[l % 8 + zeros[i]]; // array
}

kernel void remembered(global const float *in, global float *out) {
  START;
  volatile local float keys[16], values[16];
  if (keys[l] != in[i]) keys[l] = values[l] = in[i]; // remembered
  out[i] = values[l];
}

#define HEAD(name) kernel void name(global const float *in, global float *out)
HEAD(headed) {
  START;
  local float tile[16];
  out[i] = tile[l] += in[i]; // headed
}

#define PASTED(a, b) kernel void a##b(global const float *in, global float *out) { \
  START; \
  local float tile[16]; \
  out[i] = tile[l] += in[i]; \
}
PASTED(pas, ted) // pasted

// Oclgrind's trace of unset values gives up at `modf`.
kernel void untraceable(global const float *in, global float *out) {
  START;
  local float tile[16];
  float whole, part = modf(in[i], &whole);
  out[i] = tile[l] += whole + part;
}
