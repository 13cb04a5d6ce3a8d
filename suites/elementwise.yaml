# yaml-language-server: $schema=../schemas/suite.schema.json
description: c = (a + b)² · a / 2 on random floats, on the device and on one thread of the host.

defaults:
  let:
    n: 2 ** 23
  buffers:
    a: { type: float, length: n, fill: random, access: read }
    b: { type: float, length: n, fill: random, access: read }
    c: { type: float, length: n, access: write }
  items: n
  flops: 4 * n
  iterations: { min: 10, time: 0.3s }
  validate:
    - c[i] == (a[i] + b[i]) ** 2 * a[i] / 2

benchmarks:
  device:
    description: In groups of 128, by event times. A device too small for the buffers or the group is skipped.
    source: ../kernels/elementwise.cl
    run: { kernel: blend, global: n, local: 128 }

  host:
    description: The same loop in JavaScript, compiled by V8, on one thread. It is not what C would reach.
    buffers:
      a: { type: float, length: n, fill: random, memory: host }
      b: { type: float, length: n, fill: random, memory: host }
      c: { type: float, length: n, memory: host }
    run: { fill: c, with: "(a[i] + b[i]) ** 2 * a[i] / 2" }
    timer: host

  groups:
    description: The kernel over work-group sizes.
    source: ../kernels/elementwise.cl
    parameters:
      group: { from: 1, to: 1024, times: 2 }
    run: { kernel: blend, global: n, local: group }
