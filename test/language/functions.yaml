x-rows: &rows
  code: |
    kernel void softmax(global const float *x, global float *y, int D, int wrong) {
      int t = get_global_id(0);
      float top = -INFINITY, total = 0;
      for (int k = 0; k < D; k++) top = fmax(top, x[t * D + k]);
      for (int k = 0; k < D - (wrong && t == 2); k++) total += exp(x[t * D + k] - top);
      for (int k = 0; k < D; k++) y[t * D + k] = exp(x[t * D + k] - top) / total;
    }
  buffers: { x: { type: float, length: T * D, fill: normal }, y: { type: float, length: T * D } }
  run: { kernel: softmax, global: T }

x-half: &half
  code: |
    kernel void rough(global const float *x, global float *y, int wrong) {
      int k = get_global_id(0);
      if (wrong != 2 || k != 9) y[k] = 3 * x[k] * (1 + (k % 2 ? 1 : -1) * (wrong == 1 ? 2e-3f : 5e-4f));
    }
  buffers: { x: { type: float, length: 4Ki, fill: normal }, y: { type: float, length: 4Ki } }
  run: { kernel: rough, global: 4Ki }

defaults:
  iterations: 2
  parameters: { wrong: [0, 1] }
  let: { T: 4, D: 64 }
  functions:
    twice(v): 2 * v

benchmarks:
  a function unpacks weights, under the same names as its caller's:
    code: |
      kernel void product(global const uchar *q, global const float *x, global float *y, int D, int wrong) {
        int r = get_global_id(0);
        float total = 0;
        for (int k = 0; k < D; k++) total += ((q[(r * D + k) / 2] >> 4 * (k % 2 ^ wrong) & 15) - 8) * x[k];
        y[r] = total;
      }
    functions:
      weight(r, k): (q[r * D / 2 + div(k, 2)] >> 4 * (k % 2) & 15) - 8
      row(i): sum(k, D, weight(i, k) * x[k])
    buffers:
      q: { type: uchar, length: T * D / 2, fill: random }
      x: { type: float, length: D, fill: normal }
      y: { type: float, length: T }
    run: { kernel: product, global: T }
    validate: ["y[i] == row(i)", { for: { k: T }, check: "y[k] == row(k)" }]

  a function serves in sizes, conditions, fills and arguments, and takes buffers:
    code: "kernel void add(global const int *a, global int *b, int by) { b[get_global_id(0)] = a[get_global_id(0)] + by; }"
    parameters: { n: [8, 16, 32] }
    functions:
      twice(v): v + v
      shifted(to, from, k): to[k] == from[k] + twice(n)
    let: { size: twice(n) }
    where: twice(n) < 64
    buffers: { a: { type: int, length: size, fill: twice(i) }, b: { type: int, length: twice(n) } }
    run: { kernel: add, args: { by: twice(n) + wrong }, groups: size / 4, local: 4 }
    validate: shifted(b, a, i)

  a row's largest value and sum are worked out for each row:
    <<: *rows
    validate:
      for: { t: T, d: D }
      let:
        top: max(k, D, x[t * D + k])
        total: sum(k, D, exp(x[t * D + k] - top))
      check: y[t * D + d] == exp(x[t * D + d] - top) / total

  and so they are in functions, and in a sample:
    <<: *rows
    functions:
      top(t): -min(k, D, -x[t * D + k])
      share(t, d): exp(x[t * D + d] - top(t)) / sum(k, D, exp(x[t * D + k] - top(t)))
    validate:
      - { for: { t: T, d: D }, check: "y[t * D + d] == share(t, d)" }
      - { for: { t: T, d: D }, check: "y[t * D + d] == share(t, d)", sample: 40 }

  a sum that uses no index is worked out once, however many points there are:
    code: "kernel void part(global const float *x, global float *y, global const float *total, int wrong) { y[get_global_id(0)] = x[get_global_id(0)] / (total[0] * (1 + wrong)); }"
    buffers:
      x: { type: float, length: 2Mi, fill: random }
      total: { type: float, length: 1, fill: sum(x) }
      y: { type: float, length: 2Mi }
    run: { kernel: part, global: 2Mi }
    validate: y[i] == x[i] / sum(x)

  a norm bounds the errors together, and lets no poison by:
    <<: *half
    parameters: { wrong: [0, 1, 2] }
    validate: { check: "y[i] == 3 * x[i]", tolerance: { norm: 1e-3 } }

  a norm is held on data of one sign too:
    code: |
      kernel void top(global const float *x, global float *y, int D, int wrong) {
        float most = wrong ? 0 : -INFINITY;
        for (int k = 0; k < D; k++) most = fmax(most, x[get_global_id(0) * D + k]);
        y[get_global_id(0)] = most;
      }
    buffers: { x: { type: float, length: T * D, fill: normal }, y: { type: float, length: T } }
    run: { kernel: top, global: T }
    validate: { check: "y[i] == max(k, D, x[i * D + k])", tolerance: { norm: 1e-6 } }

  a norm that is missed is stated:
    <<: *half
    description: "invalid: is off by a norm of 0.002 of the expected values'"
    parameters: { wrong: 1 }
    validate: { check: "y[i] == 3 * x[i]", tolerance: { norm: 1e-3 } }

  an argument by a name that the kernel lacks is an error:
    <<: *half
    description: "error: `rough` has no parameter `wrng`"
    run: { kernel: rough, args: { wrng: 0 }, global: 4Ki }
    validate: y[i] == 3 * x[i]
