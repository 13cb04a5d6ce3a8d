# `cost` depends on no clock, so that a search goes the same way on any device.
name: sample
description: A <few> cases of *each* outcome.
benchmarks:
  bowl:
    parameters: { x: { from: 1, to: 9 }, y: { from: 1, to: 7 } }
    buffers:
      a: { type: int, length: 4, fill: x }
      b: { type: int, length: 4 }
    run: { copy: a, to: b }
    validate: b == a
    iterations: 2
    warmup: 0
    metrics:
      cost: { value: 1 + 2 * (x - 6) ** 2 + 3 * (y - 2.2) ** 2, unit: points, better: lower }
