// The kernels of a transformer's decoding step. Halves are only loaded and stored, which every device can do.
// The suite defines GROUP, a power of two from 16 on, and the sizes that each kernel names.

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < count; k++)

// Gives every work-item the total of the group's values, under an operation such as `fmax`.
#define REDUCE(name, combine)                                                        \
  float name(local float *shared, float value) {                                     \
    int item = get_local_id(0);                                                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                    \
    shared[item] = value;                                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                                    \
    if (item < 16) {                                                                 \
      for (int k = 16; k < GROUP; k += 16) value = combine(value, shared[item + k]); \
      shared[item] = value;                                                          \
    }                                                                                \
    barrier(CLK_LOCAL_MEM_FENCE);                                                    \
    value = shared[0];                                                               \
    for (int k = 1; k < 16; k++) value = combine(value, shared[k]);                  \
    return value;                                                                    \
  }
#define ADD(a, b) ((a) + (b))
REDUCE(group_sum, ADD)
REDUCE(group_max, fmax)

#define IN_GROUPS __attribute__((reqd_work_group_size(GROUP, 1, 1)))

#ifdef BITS
// A block is 32 weights of BITS bits with one scale. Each is stored plus half of its range, the first in the lowest bits.
#define PER_WORD (32 / BITS)
// A work-item loads half a block at a time.
#if BITS == 4
typedef uint2 piece;
#else
typedef uint4 piece;
#endif
#define SHIFT(k) (BITS * ((k) % PER_WORD))

// A group takes ROWS rows, which share each load of x. The weights are masked where they lie in their word: it is
// cheaper to make up for their place and their offset in x, once for all the rows.
kernel IN_GROUPS void product(global const piece *restrict quants, global const half *restrict scales,
                              global const float4 *restrict x, global float *restrict y, int columns) {
  local float shared[GROUP][ROWS + 1];
  int item = get_local_id(0), pieces = columns / 16, first = get_group_id(0) * ROWS;
  EACH(row, ROWS) shared[item][row] = 0;
  for (int at = item; at < pieces; at += GROUP) {
    float own[16], offset = 0, scale[ROWS];
    EACH(k, 4) vstore4(x[4 * at + k], k, own);
    EACH(k, 16) {
      offset -= own[k] * (1 << (BITS - 1));
      own[k] *= 1.0f / (1u << SHIFT(k));
    }
    union { piece whole; uint words[BITS / 2]; } loaded[ROWS];
    EACH(row, ROWS) {
      uint place = (first + row) * pieces + at;
      loaded[row].whole = quants[place];
      scale[row] = vload_half(place / 2, scales);
    }
    EACH(row, ROWS) {
      float part = offset;
      EACH(k, 16) part += (float)(loaded[row].words[k / PER_WORD] & ((1u << BITS) - 1) << SHIFT(k)) * own[k];
      shared[item][row] += scale[row] * part;
    }
  }

  // The rows are summed together: first over every ROWS items, and then over those sums.
  barrier(CLK_LOCAL_MEM_FENCE);
  float total = 0;
  EACH(k, ROWS) total += shared[item / ROWS * ROWS + k][item % ROWS];
  shared[item][ROWS] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item >= ROWS) return;
  for (int other = ROWS; other < GROUP; other += ROWS) total += shared[other + item][ROWS];
  y[first + item] = total;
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
  EACH(k, SHARE) {
    own[k] = x[PLACE(k)];
    squares += dot(own[k], own[k]);
  }
  float scale = rsqrt(group_sum(shared, squares) / WIDTH + epsilon);
  EACH(k, SHARE) y[PLACE(k)] = own[k] * scale * gain[k * GROUP + get_local_id(0)];
}

kernel IN_GROUPS void softmax(global const float4 *restrict x, global float4 *restrict y) {
  local float shared[GROUP];
  float4 own[SHARE], tops = -INFINITY, totals = 0;
  EACH(k, SHARE) {
    own[k] = x[PLACE(k)];
    tops = fmax(tops, own[k]);
  }
  float top = group_max(shared, fmax(fmax(tops.x, tops.y), fmax(tops.z, tops.w)));
  EACH(k, SHARE) {
    own[k] = exp(own[k] - top);
    totals += own[k];
  }
  float scale = 1 / group_sum(shared, totals.x + totals.y + totals.z + totals.w);
  EACH(k, SHARE) y[PLACE(k)] = own[k] * scale;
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
#define TURN (GROUP / QUERIES)
// How many loads a work-item has under way.
#define AHEAD (TURN / SIDE_BY_SIDE)

// Eight halves wait in four registers until they are needed.
float8 widen(uint4 bits) { return vload_half8(0, (const half *)&bits); }

// Leaves, for each query and span, the largest score, the sum of the weights, and the weighted values.
kernel IN_GROUPS void attend_span(global const float8 *restrict queries, global const ushort8 *restrict keys,
                                  global const ushort8 *restrict values, global float2 *restrict sums,
                                  global float *restrict parts) {
  local float shared[GROUP], weights[QUERIES][SPAN], products[GROUP * (LANES + 1)];
  int item = get_local_id(0), lane = item % LANES, slot = item / LANES;
  int spans = get_num_groups(0), head = get_group_id(1);
  size_t first = (size_t)(head * spans + get_group_id(0)) * SPAN * LANES;

  // Each turn takes as many tokens as give every work-item one score to add up.
  float8 own[QUERIES];
  EACH(q, QUERIES) own[q] = queries[(head * QUERIES + q) * LANES + lane] * rsqrt((float)HEAD);
  uint4 next[AHEAD];
  EACH(k, AHEAD) next[k] = as_uint4(keys[first + k * GROUP + item]);
  for (int start = 0; start < SPAN; start += TURN) {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(k, AHEAD) {
      float8 key = widen(next[k]);
      if (start + TURN < SPAN) next[k] = as_uint4(keys[first + (start + TURN) * LANES + k * GROUP + item]);
      EACH(q, QUERIES) {
        int row = q * TURN + k * SIDE_BY_SIDE + slot;
        products[row * (LANES + 1) + lane] = dot(key.lo, own[q].lo) + dot(key.hi, own[q].hi);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float score = 0;
    EACH(k, LANES) score += products[item * (LANES + 1) + k];
    weights[item / TURN][start + item % TURN] = score;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int q = 0; q < QUERIES; q++) {
    float top = -INFINITY, total = 0;
    for (int token = item; token < SPAN; token += GROUP) top = fmax(top, weights[q][token]);
    top = group_max(shared, top);
    for (int token = item; token < SPAN; token += GROUP) total += weights[q][token] = exp(weights[q][token] - top);
    total = group_sum(shared, total);
    if (item == 0) sums[(head * QUERIES + q) * spans + get_group_id(0)] = (float2)(top, total);
  }

  float8 mixed[QUERIES] = {0};
  for (int token = slot; token < SPAN; token += AHEAD * SIDE_BY_SIDE) {
    uint4 value[AHEAD];
    EACH(k, AHEAD) value[k] = as_uint4(values[first + token * LANES + k * GROUP + lane]);
    EACH(k, AHEAD) EACH(q, QUERIES) mixed[q] += weights[q][token + k * SIDE_BY_SIDE] * widen(value[k]);
  }
  local float *spread = products;
  EACH(q, QUERIES) {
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

// A group takes four values of a head, and its work-items share out the spans.
kernel IN_GROUPS void join_spans(global const float2 *restrict sums, global const float4 *restrict parts,
                                 global float4 *restrict out, int spans) {
  local float shared[GROUP];
  int item = get_local_id(0), place = get_group_id(0), first = get_group_id(1) * spans;
  float top = -INFINITY, total = 0;
  float4 mixed = 0;
  for (int span = item; span < spans; span += GROUP) top = fmax(top, sums[first + span].x);
  top = group_max(shared, top);
  for (int span = item; span < spans; span += GROUP) {
    float scale = exp(sums[first + span].x - top);
    total += scale * sums[first + span].y;
    mixed += scale * parts[(first + span) * (HEAD / 4) + place];
  }
  total = group_sum(shared, total);
  mixed.x = group_sum(shared, mixed.x);
  mixed.y = group_sum(shared, mixed.y);
  mixed.z = group_sum(shared, mixed.z);
  mixed.w = group_sum(shared, mixed.w);
  if (item == 0) out[get_group_id(1) * (HEAD / 4) + place] = mixed / total;
}
#endif
