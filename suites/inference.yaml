# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  The kernels that a language model spends its time in, with the shapes of Llama 3 models. Memory bounds them all,
  so each is shown as the rate of the bytes that it must move.

defaults:
  group: inference
  source: ../kernels/inference.cl
  parameters:
    group: [128, 256]
  let:
    cpu: device.type == 'cpu'
    tokens: if(cpu, 4Ki, 8Ki)
  defines: { GROUP: $group }
  iterations: { min: 10, time: 0.2s }

benchmarks:
  product:
    description: A matrix of quantised weights times a vector, as for the gate and up projections of the 70B model.
    parameters:
      bits: [4, 8]
    let: { rows: 56Ki, columns: 8Ki, together: "div(32, bits)" }
    defines: { BITS: $bits, ROWS: $together }
    functions:
      weight(k): (quants[div(k * bits, 8)] >> k * bits % 8 & 2 ** bits - 1) - 2 ** (bits - 1)
    buffers:
      quants: { type: uchar, length: rows * columns * bits / 8, fill: random, access: read }
      scales: { type: half, length: rows * columns / 32, fill: { random: [-1, 1] }, access: read }
      x: { type: float, length: columns, fill: normal, access: read }
      y: { type: float, length: rows, access: write }
    run: { kernel: product, groups: rows / together, local: group }
    bytes: sizeof(quants) + sizeof(scales)
    validate:
      - check: y[i] == sum(k, columns, scales[div(i * columns + k, 32)] * weight(i * columns + k) * x[k])
        sample: 1024

  rms-norm:
    description: Each token's values over their root mean square, times a gain.
    let: { width: 8Ki, epsilon: 1e-5 }
    requires: &whole width % (4 * group) == 0
    defines: { WIDTH: $width }
    buffers:
      x: &rows { type: float, length: tokens * width, fill: normal, access: read }
      gain: { type: float, length: width, fill: normal, access: read }
      y: &result { type: float, length: count(x), access: write }
    run: { kernel: rms_norm, groups: tokens, local: group }
    bytes: 2 * sizeof(x)
    validate:
      - for: { t: tokens, d: width }
        check: y[t * width + d] == x[t * width + d] * gain[d] * rsqrt(sum(k, width, x[t * width + k] ** 2) / width + epsilon)

  softmax:
    description: Over the scores of 8,192 tokens in each row.
    let: { width: 8Ki }
    requires: *whole
    defines: { WIDTH: $width }
    buffers: { x: *rows, y: *result }
    run: { kernel: softmax, groups: tokens, local: group }
    bytes: 2 * sizeof(x)
    validate:
      - for: { t: tokens, d: width }
        let:
          top: max(k, width, x[t * width + k])
          total: sum(k, width, exp(x[t * width + k] - top))
        check: y[t * width + d] == exp(x[t * width + d] - top) / total

  rope:
    description: Rotary position embedding of 64 heads, from a table of cosines and sines.
    let: { heads: 64, head: 128, width: heads * head }
    defines: { HEAD: $head }
    functions:
      angle(k): div(k, head) * 500000.0 ** (-2 * div(k % head, 2) / head)
    buffers:
      x: *rows
      turns: { type: float, length: tokens * head, fill: "if(i % 2 == 0, cos(angle(i)), sin(angle(i)))", access: read }
      y: *result
    run: { kernel: rotate_pairs, global: count(x) / 4, local: group }
    bytes: 2 * sizeof(x)
    validate:
      - for: { t: tokens, h: heads, p: head / 2 }
        let:
          at: (t * heads + h) * head + 2 * p
          cosine: turns[t * head + 2 * p]
          sine: turns[t * head + 2 * p + 1]
        check: y[at] == x[at] * cosine - x[at + 1] * sine && y[at + 1] == x[at] * sine + x[at + 1] * cosine

  attention:
    description: One token's attention over a long context of halves. As in the 8B model, 32 heads share 8 of keys and values.
    let:
      context: if(cpu, 64Ki, 128Ki)
      head: 128
      shared: 8
      each: 4
      heads: shared * each
      span: 1Ki
      spans: context / span
    defines: { HEAD: $head, QUERIES: $each, SPAN: $span }
    functions:
      cached(h, t, d): (div(h, each) * context + t) * head + d
      score(h, t): sum(d, head, queries[h * head + d] * keys[cached(h, t, d)]) / sqrt(head)
    buffers:
      queries: { type: float, length: heads * head, fill: normal, access: read }
      keys: &cache { type: half, length: shared * context * head, fill: { random: [-2, 2] }, access: read }
      values: *cache
      sums: { type: float2, length: heads * spans }
      parts: { type: float, length: heads * spans * head }
      out: { type: float, length: heads * head, access: write }
      # Only the check reads these.
      scores: { type: float, length: heads * context, fill: "score(div(i, context), i % context)" }
    run:
      - { kernel: attend_span, groups: [spans, shared], local: [group, 1] }
      - { kernel: join_spans, groups: [head / 4, heads], local: [group, 1] }
    bytes: sizeof(keys) + sizeof(values)
    validate:
      - for: { h: heads, d: head }
        let:
          top: max(t, context, scores[h * context + t])
          total: sum(t, context, exp(scores[h * context + t] - top))
        check: out[h * head + d] == sum(t, context, exp(scores[h * context + t] - top) * values[cached(h, t, d)]) / total
        sample: 256
        tolerance: { norm: 1e-4 }
