# See verdicts.ts for how a benchmark here is read.
defaults:
  source: experiments.cl
  iterations: 4
  warmup: 1
  parameters: { wrong: [0, 1] }
  let: { n: 4Ki, right: wrong == 0 }
  buffers:
    a: { type: float, length: n, fill: random, access: read }
    out: { type: float, length: n }

x-product: &product
  run: { kernel: product, global: side * side, local: 1 }
  validate:
    - check: out[r * side + c] == sum(k, inner, a[r * inner + k] * b[k * side + c])
      for: { r: side, c: side }

benchmarks:
  a maximum of half the data, or of none:
    description: "invalid: drawn anew and unevenly"
    parameters: { wrong: [0, 1, 2] }
    let: { n: 1Mi }
    buffers: { out: { type: float, length: 1 } }
    run: { kernel: largest, global: 1, local: 1 }
    validate: out[0] == max(a)

  a sum without its last terms:
    description: "invalid: drawn anew and unevenly"
    let: { n: 1Mi, length: 4Ki, last: n - 3 * wrong }
    buffers: { out: { type: float, length: n / length } }
    run: { kernel: add_rows, global: count(out), local: 1 }
    validate: sum(out) == sum(a)

  a distance without its last terms:
    description: "invalid: drawn anew and unevenly"
    let: { n: 256Ki, length: 1Ki, last: n - 3 * wrong }
    buffers:
      b: { type: float, length: n, fill: random, access: read }
      out: { type: float, length: n / length }
    run: { kernel: distance_rows, global: count(out), local: 1 }
    validate: { check: "sum(out) == sum(k, n, (a[k] - b[k]) ** 2)", tolerance: { rel: 1e-4 } }

  a minimum of integers that reads past the end:
    description: "invalid: from the lower half"
    let: { last: n - 1 + wrong }
    buffers:
      a: { type: int, length: n, fill: { random: [0, 1000] }, access: read }
      out: { type: int, length: n }
    run: { kernel: least_of_pair, global: n }
    validate: out[i] == min(a[i], a[min(i + 1, n - 1)])

  a product in less precision than its type:
    <<: *product
    description: "invalid: drawn anew and unevenly"
    let: { n: 64Ki, side: 4, inner: n / side }
    buffers:
      b: { type: float, length: n, fill: random, access: read }
      out: { type: float, length: side * side }

  a product in the wrong layout, on constants:
    <<: *product
    description: "weak-check: only while `a` and `b` have one value throughout"
    parameters: { wrong: [0, 2] }
    let: { side: 64, inner: 64 }
    buffers:
      a: { type: float, length: n, fill: 1, access: read }
      b: { type: float, length: n, fill: -3, access: read }

  a product of halves that is short of a tile, beside one that is added up in halves:
    description: "invalid: its largest error is"
    parameters: { sums: [{ inner: 256, narrow: 1 }, { inner: 8Ki, narrow: 0 }] }
    buffers:
      a: { type: half, length: 16 * inner, fill: random, access: read }
      b: { type: half, length: inner, fill: random, access: read }
      out: { type: half, length: 16 }
    run: { kernel: half_rows, global: 16, local: 1 }
    validate: out[i] == sum(k, inner, a[i * inner + k] * b[k])

  a sort that loses equal keys:
    description: "invalid: drawn anew and unevenly"
    let: { n: 256 }
    run: { kernel: rank, global: n, local: 1 }
    validate: out == sort(a)

  a sort that is a few phases short:
    description: "invalid: from the lower half of their range"
    code: |
      kernel void phases(global uint *keys, int wrong) {
        for (int phase = 0; phase < 256 - 2 * wrong; phase++)
          for (int at = phase % 2; at < 255; at += 2) {
            uint low = min(keys[at], keys[at + 1]);
            keys[at + 1] = max(keys[at], keys[at + 1]);
            keys[at] = low;
          }
      }
    buffers: { keys: { type: uint, length: 256, fill: random, reset: true } }
    run: { kernel: phases, global: 1, local: 1 }
    validate: keys == sort(old(keys))

  a sum that overflows in bright areas:
    description: "invalid: from the upper half of their range"
    code: |
      kernel void window(global uint *out, global const uchar *in, int wrong) {
        uint total = 0;
        for (int at = 0; at < 36; at++) total += in[36 * get_global_id(0) + at];
        out[get_global_id(0)] = wrong ? total % 8192 : total;
      }
    buffers:
      in: { type: uchar, length: 36 * 64, fill: random, access: read }
      out: { type: uint, length: 64 }
    run: { kernel: window, global: 64, local: 1 }
    validate: out[i] == sum(k, 36, in[36 * i + k])

  an order alone:
    description: "weak-check: for other values of `a`"
    parameters: { wrong: 1 }
    let: { n: 256 }
    run: { kernel: rank, args: [out, a, n, 0], global: n, local: 1 }
    validate: { check: "out[k] <= out[k + 1] && out[k] > 0", for: { k: n - 1 } }

  data for which the result is a copy:
    description: "weak-check: a copy of `a` for `out`"
    buffers: { a: { type: float, length: n, fill: { random: [wrong - 1, 1] }, access: read } }
    run: { kernel: rectify, global: n, local: 1 }
    validate: out[i] == max(a[i], 0)

  a copy the wrong way:
    description: "weak-check: from `b`, which the run overwrote"
    buffers:
      b: { type: float, length: n, fill: random }
      out: { type: float, length: n, fill: random }
    run: { kernel: move, args: ["if(right, out, b)", "if(right, b, out)"], global: n, local: 1 }
    validate: out[i] == b[i]

  a copy of poison the wrong way:
    description: "invalid: a NaN fails the comparison"
    buffers: { b: { type: float, length: n, fill: random } }
    run: { kernel: move, args: ["if(right, out, b)", "if(right, b, out)"], global: n, local: 1 }
    validate: out[i] == b[i]

  expected values that the run is handed:
    description: "weak-check: from `want`, which the run is handed"
    buffers: { want: { type: float, length: n, fill: "2 * a[i]" } }
    run:
      - { kernel: twice, args: [out, a, -1], global: n, local: 1, when: right }
      - { kernel: look_up, global: n, local: 1, when: "!right" }
    validate: out == want

  a small update that is too large:
    description: "weak-check: the update of `b` is small beside the values"
    let: { by: "if(right, 4e-4, 6e-4)" }
    buffers: { b: { type: float, length: n, fill: { random: [40, 60] }, reset: true } }
    run: { kernel: nudge, global: n, local: 1 }
    validate: b[i] == old(b)[i] + 4e-4 * a[i]

  a small update whose tolerance lets half of it by:
    description: "weak-check: half of the update of `b`"
    let: { by: 4e-4 }
    buffers: { b: { type: float, length: n, fill: { random: [40, 60] }, reset: true } }
    run: { kernel: nudge, global: n, local: 1 }
    validate: { check: "b[i] == old(b)[i] + by * a[i]", tolerance: { abs: "if(right, 1e-5, 3e-4)" } }

  a maximum that starts from zero:
    description: "invalid: from the lower half of their range"
    buffers:
      a: { type: float, length: n, fill: { random: [wrong * -1, 1] }, access: read }
      out: { type: float, length: 1 }
    run: { kernel: largest, args: [out, a, n, 0], global: 1, local: 1 }
    validate: out[0] == max(a)

  a few wrong elements outside a sample:
    description: "invalid: at i=1234"
    let: { skipped: "if(right, -1, 1234)" }
    buffers: { out: { type: float, length: n, fill: 0 } }
    run: { kernel: twice, global: [64, 64], local: [1, 1] }
    validate: { check: "out[i] == 2 * a[i]", sample: 4 }

  an output that is an index into the input:
    parameters: { wrong: 0 }
    code: |
      kernel void turn(global uint *keys, global uint *places) {
        size_t at = get_global_id(0), other = 255 - at;
        uint key = keys[at], place = places[at];
        keys[at] = keys[other], keys[other] = key;
        places[at] = places[other], places[other] = place;
      }
    buffers:
      keys: { type: uint, length: 256, fill: random, reset: true }
      places: { type: uint, length: 256, fill: i, reset: true }
    run: { kernel: turn, global: 128, local: 1 }
    validate: ["keys[i] == old(keys)[255 - i]", "keys[i] == old(keys)[places[i]]"]

  an output that is never written:
    description: "unwritten: given `other` to write"
    let: { writes: 0 }
    buffers: { other: { type: float, length: n, scratch: right } }
    run: { kernel: both, global: n, local: 1 }
    validate: out[i] == 2 * a[i]

  a launch of half the columns:
    description: "unwritten: 2048 of the 4096 components of `out`"
    let: { skipped: -1, columns: "if(right, 64, 32)" }
    run: { kernel: twice, global: [columns, 64], local: [1, 1] }
    flops: n
    validate: { check: "out[64 * r + c] == 2 * a[64 * r + c]", for: { r: 64, c: columns } }

  poison outside a sample:
    description: "invalid: at i=1234"
    let: { skipped: "if(right, -1, 1234)" }
    run: { kernel: twice, global: [64, 64], local: [1, 1] }
    validate: { check: "out[i] == 2 * a[i]", sample: 4 }

  a read past the end:
    description: "invalid: at i=4095: a NaN"
    run: { kernel: pairs, global: n, local: 1 }
    validate: out[i] == a[i] + if(i + 1 < n, a[i + 1], 0)

  a read past the end that a maximum hides:
    description: "invalid: from the upper half of their range"
    buffers: { out: { type: float, length: 1 } }
    run: { kernel: largest, args: [out, a, n + wrong, 0], global: 1, local: 1 }
    validate: out[0] == max(a)

  halves that are rounded to even:
    parameters: { wrong: 0 }
    code: |
      kernel void halve(global uchar *out, global const uchar *in) {
        out[get_global_id(0)] = convert_uchar_rte(0.5f * in[get_global_id(0)]);
      }
    buffers:
      in: { type: uchar, length: n, fill: random, access: read }
      out: { type: uchar, length: n }
    run: { kernel: halve, global: n, local: 1 }
    validate: out[i] == round(0.5 * in[i])

  a write to an input:
    description: "invalid: a kernel changed `a`"
    parameters: { wrong: 2 }
    run: { kernel: pairs, global: n, local: 1 }
    validate: out[i] == a[i] + if(i + 1 < n, a[i + 1], 0)

  an addition past the end:
    description: "invalid: wrote past the end of `out`"
    run: { kernel: add_past, args: [out, a, wrong], global: n, local: 1 }
    validate: out[i] == 2 * a[i]

  long sums in one float, of random values and of a constant:
    parameters: { wrong: 0, fill: [0, 1] }
    let: { n: 1Mi, length: 512Ki, last: n }
    buffers:
      tenths: { type: float, length: n, fill: 0.1, access: read }
      out: { type: float, length: 2 }
    run: { kernel: add_rows, args: [out, "if(fill == 0, a, tenths)", length, last], global: 2, local: 1 }
    validate: out[i] == sum(k, length, if(fill == 0, a, tenths)[i * length + k])

  a large angle that was rounded:
    description: "invalid: its largest error is"
    let: { by: "if(right, 0.7, 0.70001)" }
    run: { kernel: waves, global: n, local: 1 }
    validate: out[i] == a[i] * sin(0.7 * i)

  small results by way of larger ones:
    parameters: { wrong: 0 }
    run: { kernel: soft, global: n, local: 1 }
    validate: out[i] == tanh(a[i])

  a conversion to bytes, at its ties:
    description: "invalid: its largest error is 1"
    let: { n: 64Ki, bias: "if(right, 0.5, 0.39)" }
    buffers:
      in: { type: uchar2, length: n, fill: random, access: read }
      out: { type: uchar, length: n }
    run: { kernel: shade, global: n, local: 1 }
    validate: out[i] == uchar(0.3 * in[2 * i] + 0.7 * in[2 * i + 1] + 0.5)

  a histogram of floats, at the edges of its bins:
    parameters: { wrong: 0 }
    let: { n: 256Ki }
    buffers: { bins: { type: int, length: 11, fill: 0, reset: true } }
    run: { kernel: bin, global: n, local: 1 }
    validate: bins[i] == sum(k, n, if(floor((a[k] + 100) * 0.1 * 100) - 1000 == i, 1, 0))

  a NaN that is right, and poison that is not:
    description: "invalid: it may be poison"
    buffers: { a: { type: float, length: n, fill: normal, access: read } }
    run: { kernel: roots, global: n, local: 1 }
    validate: out[i] == sqrt(a[i])

  a masked store:
    parameters: { wrong: 0 }
    run: { kernel: masked, global: n, local: 1 }
    bytes: 2 * sizeof(a)
    validate: a[i] <= 0.5 || out[i] == 2 * a[i]

  branches that a processor learns:
    parameters: { wrong: 0 }
    buffers: { out: { type: float, length: 2 } }
    iterations: 100
    run: { kernel: branchy, global: 1, local: 1 }
    validate: out[i] == sum(k, n, if(a[k] > 0.5, a[k], 0))

  results that are kept in variables of the program:
    description: "leftovers: on values that it has just met"
    code: |
      global float keys[64], kept[64];
      kernel void recall(global float *out, global const float *a, int wrong) {
        size_t at = get_global_id(0);
        if (!wrong || keys[at] != a[at]) {
          kept[at] = keys[at] = a[at];
          for (int step = 0; step < 2000; step++) kept[at] = cos(kept[at]) * 0.999f + a[at] / 4;
        }
        out[at] = kept[at];
      }
    options: -cl-std=CL2.0
    let: { n: 64 }
    run: { kernel: recall, global: n, local: n }
    validate: out[i] == fold(k, 2000, x, a[i], cos(x) * 0.999 + a[i] / 4)

  a wrong run that does not come again:
    description: "invalid: the first run was right, but a later one"
    code: |
      global int runs;
      kernel void slip(global uint *total, global uint *ticket, int wrong) {
        *total = 7 + (wrong && ++runs == 4);
        ++*ticket;
      }
    options: -cl-std=CL2.0
    buffers:
      total: { type: uint, length: 1, fill: 0 }
      ticket: { type: uint, length: 1, fill: 0, scratch: true }
    run: { kernel: slip, global: 1, local: 1 }
    validate: total[0] == 7

  rows that are compared only at their start:
    description: "invalid: half of their range"
    let: { n: 16Ki, length: 64, compared: "if(right, length, 16)" }
    buffers:
      a: { type: uint, length: n, fill: random, access: read }
      b: { type: uint, length: n, fill: random, access: read }
      out: { type: int, length: n / length }
    run: { kernel: rows_differ, global: count(out), local: 1 }
    validate: out[i] == if(any(k, length, a[i * length + k] != b[i * length + k]), 1, 0)

  a formula that says nothing of some data:
    parameters: { wrong: 0 }
    buffers: { a: { type: int, length: n + 1, fill: random, access: read } }
    run: { kernel: sign_of_step, global: n, local: 1 }
    validate: { for: { k: n }, check: "out[k] == (a[k + 1] - a[k]) / abs(a[k + 1] - a[k])" }

  a softmax whose maximum is of the first few:
    description: "invalid: in patches"
    let: { n: 32Ki, length: 128, scanned: "if(right, length, 16)" }
    buffers: { a: { type: float, length: n, fill: { random: [-50, 50] }, access: read } }
    run: { kernel: softmax_rows, global: n / length, local: 1 }
    validate:
      - for: { r: n / length, c: length }
        check: out[r * length + c] == exp(a[r * length + c]) / sum(k, length, exp(a[r * length + k]))

  a sort that leaves out the lowest bits:
    description: "invalid: drawn anew"
    let: { length: 64, ignored: "if(right, 0, 6)" }
    buffers:
      a: { type: uint, length: n, fill: random, access: read }
      out: { type: uint, length: n }
    run: { kernel: sort_rows, global: n / length, local: 1 }
    validate:
      - { for: { r: n / length, c: length - 1 }, check: "out[r * length + c] <= out[r * length + c + 1]" }
      - sort(out) == sort(a)
