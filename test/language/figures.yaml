defaults:
  code: |
    kernel void spin(global uint *a, int turns) {
      uint x = a[get_global_id(0)];
      for (int k = 0; k < turns; k++) x = x * x + 1;
      a[get_global_id(0)] = x;
    }
  iterations: 4
  warmup: 1
  buffers:
    a: { type: uint, length: 1, fill: 3 }
  run: { kernel: spin, args: [a, 2], global: 1 }
  validate: a[0] == fold(k, 2, x, old(a)[0], uint(x * x + 1))

benchmarks:
  rates:
    parameters: { statistic: [median, min, mean], timer: [device, host] }
    statistic: $statistic
    timer: $timer
    bytes: sizeof(a)
    flops: 2k
    ops: 3
    items: 1.5
    metrics:
      pace: { value: 1000 * time, unit: ms/frame, better: lower }
      __proto__: { value: 7 }

  named steps:
    parameters: { timer: [device, host], batch: [1, 3] }
    timer: $timer
    batch: batch
    run:
      - { kernel: spin, args: [a, 1], global: 1, name: first }
      - { for: { pass: 2 }, do: { kernel: spin, args: [a, pass], global: 1 }, name: rest }
      - { fill: a, with: 0, when: false, name: never }
    metrics:
      first: { value: elapsed('first') }
      rest: { value: elapsed('rest') }
      never: { value: elapsed('never') }
      host: { value: elapsed('host') }
      enqueue: { value: elapsed('enqueue') }
      wait: { value: elapsed('wait') }

  limits on samples:
    iterations: { min: 6, max: 8, time: 10s, precision: 0.000001% }

  a working set that fits the cache:
    parameters: { meant: [cache, patterned] }
    expect: $meant
    bytes: sizeof(a)
