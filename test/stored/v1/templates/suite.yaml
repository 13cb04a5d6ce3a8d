# before.json is a run of this. after.json is one with STRIDE 1, WRONG 2 and the statistic min, and is
# marked as interrupted.
name: sample
description: A <few> cases of *each* outcome.
benchmarks:
  churn:
    description: Multiplies & adds.
    code: |
      kernel void churn(global float *a, int n, int turns) {
        float x = 0;
        for (int turn = 0; turn < turns; turn += STRIDE) x = x * 0.5f + 1;
        a[get_global_id(0)] = n == WRONG ? 0 : x;
      }
    defines: { STRIDE: 8, WRONG: 0 }
    parameters: { n: [1, 2, 3], turns: [400k, 800k] }
    requires: n != 3
    buffers:
      a: { type: float, length: 4 * n }
    run: { kernel: churn, global: 4 * n, local: 1 }
    validate: a[i] == 2
    bytes: sizeof(a)
    flops: 2 * turns * count(a)
    iterations: 15
  copy:
    buffers:
      a: { type: int, length: 64Ki, fill: random }
      b: { type: int, length: 64Ki }
    run: { copy: a, to: b }
    statistic: median
    iterations: 10
