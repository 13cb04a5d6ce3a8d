// The kernels of a transformer's decoding step. Halves are only loaded and stored, which every device can do.
// The suite defines GROUP, a power of two, and the sizes that each kernel names.

// Gives every work-item the total of the group's values, under an operation such as `fmax`.
#define REDUCE(name, combine)                                                         \
  float name(local float *shared, float value) {                                      \
    int item = get_local_id(0);                                                       \
    barrier(CLK_LOCAL_MEM_FENCE);                                                     \
    shared[item] = value;                                                             \
    for (int stride = GROUP / 2; stride > 0; stride /= 2) {                           \
      barrier(CLK_LOCAL_MEM_FENCE);                                                   \
      if (item < stride) shared[item] = combine(shared[item], shared[item + stride]); \
    }                                                                                 \
    barrier(CLK_LOCAL_MEM_FENCE);                                                     \
    return shared[0];                                                                 \
  }
#define ADD(a, b) ((a) + (b))
REDUCE(group_sum, ADD)
REDUCE(group_max, fmax)

#define IN_GROUPS __attribute__((reqd_work_group_size(GROUP, 1, 1)))

#ifdef BITS
// A block is 32 weights of BITS bits with one scale. Each is stored plus half of its range, the first in the lowest bits.
#define PER_WORD (32 / BITS)
#define PER_LOAD (4 * PER_WORD)

// Many GPUs convert integers slowly, so the bits go into the mantissa of 2^23.
float weight(uint word, int place) {
  uint bits = (word >> (BITS * place)) & ((1 << BITS) - 1);
  return as_float(0x4b000000 | bits) - (0x1p23f + (1 << (BITS - 1)));
}

// A group takes ROWS rows, which share each load of x.
kernel IN_GROUPS void product(global const uint4 *restrict quants, global const half *restrict scales,
                              global const float *restrict x, global float *restrict y, int columns) {
  local float shared[GROUP];
  int loads = columns / PER_LOAD, first = get_group_id(0) * ROWS;
  float totals[ROWS] = {0};
  for (int load = get_local_id(0); load < loads; load += GROUP) {
    float own[PER_LOAD];
#pragma unroll
    for (int k = 0; k < PER_LOAD / 4; k++) vstore4(((global const float4 *)x)[load * (PER_LOAD / 4) + k], k, own);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
      int at = (first + row) * loads + load;
      uint words[4];
      vstore4(quants[at], 0, words);
      float part = 0;
#pragma unroll
      for (int k = 0; k < PER_LOAD; k++) part += weight(words[k / PER_WORD], k % PER_WORD) * own[k];
      totals[row] += vload_half(at / (32 / PER_LOAD), scales) * part;
    }
  }
#pragma unroll
  for (int row = 0; row < ROWS; row++) {
    float total = group_sum(shared, totals[row]);
    if (get_local_id(0) == 0) y[first + row] = total;
  }
}
#endif

#ifdef WIDTH
// A group takes a row of WIDTH floats, and keeps it in registers between its passes.
#define SHARE (WIDTH / 4 / GROUP)
#define PLACE(k) (get_group_id(0) * (WIDTH / 4) + (k) * GROUP + get_local_id(0))

kernel IN_GROUPS void rms_norm(global const float4 *restrict x, global const float4 *restrict gain,
                               global float4 *restrict y, float epsilon) {
  local float shared[GROUP];
  float4 own[SHARE];
  float squares = 0;
#pragma unroll
  for (int k = 0; k < SHARE; k++) {
    own[k] = x[PLACE(k)];
    squares += dot(own[k], own[k]);
  }
  float scale = rsqrt(group_sum(shared, squares) / WIDTH + epsilon);
#pragma unroll
  for (int k = 0; k < SHARE; k++) y[PLACE(k)] = own[k] * scale * gain[k * GROUP + get_local_id(0)];
}

kernel IN_GROUPS void softmax(global const float4 *restrict x, global float4 *restrict y) {
  local float shared[GROUP];
  float4 own[SHARE], tops = -INFINITY, totals = 0;
#pragma unroll
  for (int k = 0; k < SHARE; k++) {
    own[k] = x[PLACE(k)];
    tops = fmax(tops, own[k]);
  }
  float top = group_max(shared, fmax(fmax(tops.x, tops.y), fmax(tops.z, tops.w)));
#pragma unroll
  for (int k = 0; k < SHARE; k++) {
    own[k] = exp(own[k] - top);
    totals += own[k];
  }
  float scale = 1 / group_sum(shared, totals.x + totals.y + totals.z + totals.w);
#pragma unroll
  for (int k = 0; k < SHARE; k++) y[PLACE(k)] = own[k] * scale;
}
#endif

#ifdef HEAD
// Turns each pair of a head's HEAD values. `turns` has the cosine and the sine for each token and pair.
kernel void rotate_pairs(global const float4 *restrict x, global const float4 *restrict turns,
                         global float4 *restrict y, uint heads) {
  uint at = get_global_id(0), token = at / (HEAD / 4) / heads;
  float4 v = x[at], turn = turns[token * (HEAD / 4) + at % (HEAD / 4)];
  y[at] = v * turn.xxzz + v.yxwz * turn.yyww * (float4)(-1, 1, -1, 1);
}
#endif

#ifdef QUERIES
// Attention for one token. QUERIES heads share a head of keys and values, and a group takes SPAN of its tokens.
// A token's LANES neighbouring work-items each have 8 of its values.
#define LANES (HEAD / 8)
#define SIDE_BY_SIDE (GROUP / LANES)

float total_of(float8 v) {
  float4 pairs = v.lo + v.hi;
  return pairs.x + pairs.y + pairs.z + pairs.w;
}

// Leaves, for each query and span, the largest score, the sum of the weights, and the weighted values.
kernel IN_GROUPS void attend_span(global const float8 *restrict queries, global const half *restrict keys,
                                  global const half *restrict values, global float2 *restrict sums,
                                  global float *restrict parts) {
  local float shared[GROUP], weights[QUERIES][SPAN], spread[GROUP * 8];
  int item = get_local_id(0), lane = item % LANES, slot = item / LANES;
  int spans = get_num_groups(0), head = get_group_id(1);
  size_t first = (size_t)(head * spans + get_group_id(0)) * SPAN * LANES;

  // Scores need no exchange where a work-item has a whole key.
  for (int token = item; token < SPAN; token += GROUP) {
    float8 scores[QUERIES] = {0};
    for (int k = 0; k < LANES; k++) {
      float8 key = vloada_half8(first + token * LANES + k, keys);
#pragma unroll
      for (int q = 0; q < QUERIES; q++) scores[q] += key * queries[(head * QUERIES + q) * LANES + k];
    }
#pragma unroll
    for (int q = 0; q < QUERIES; q++) weights[q][token] = total_of(scores[q]) * rsqrt((float)HEAD);
  }
  for (int q = 0; q < QUERIES; q++) {
    float top = -INFINITY, total = 0;
    for (int token = item; token < SPAN; token += GROUP) top = fmax(top, weights[q][token]);
    top = group_max(shared, top);
    for (int token = item; token < SPAN; token += GROUP) total += weights[q][token] = exp(weights[q][token] - top);
    total = group_sum(shared, total);
    if (item == 0) sums[(head * QUERIES + q) * spans + get_group_id(0)] = (float2)(top, total);
  }

  float8 mixed[QUERIES] = {0};
  for (int token = slot; token < SPAN; token += SIDE_BY_SIDE) {
    float8 value = vloada_half8(first + token * LANES + lane, values);
#pragma unroll
    for (int q = 0; q < QUERIES; q++) mixed[q] += weights[q][token] * value;
  }
#pragma unroll
  for (int q = 0; q < QUERIES; q++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore8(mixed[q], item, spread);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = item; k < HEAD; k += GROUP) {
      float total = 0;
      for (int other = 0; other < SIDE_BY_SIDE; other++) total += spread[other * HEAD + k];
      parts[((head * QUERIES + q) * spans + get_group_id(0)) * HEAD + k] = total;
    }
  }
}

kernel void join_spans(global const float2 *restrict sums, global const float *restrict parts,
                       global float *restrict out, int spans) {
  int k = get_global_id(0), first = get_global_id(1) * spans;
  float top = -INFINITY, total = 0, mixed = 0;
  for (int span = 0; span < spans; span++) top = fmax(top, sums[first + span].x);
  for (int span = 0; span < spans; span++) {
    float scale = exp(sums[first + span].x - top);
    total += scale * sums[first + span].y;
    mixed += scale * parts[(first + span) * HEAD + k];
  }
  out[get_global_id(1) * HEAD + k] = mixed / total;
}
#endif
