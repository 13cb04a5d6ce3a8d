# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  The operations that `compute` leaves out: 64-bit integers, division, special functions and exchanges within a
  sub-group, and what divergence costs. A call counts as one operation, and its time includes an addition or two.

defaults:
  group: instructions
  source: ../kernels/instructions.cl
  let:
    n: device.computeUnits * if(device.type == 'cpu', 1Ki, 16Ki)
    steps: 1Ki
  buffers:
    seeds: { type: uint, length: n, fill: random, access: read }
    out: { type: uint, length: n, access: write }
  run: { kernel: repeat, global: n, local: 256 }
  items: n * steps
  iterations: { min: 10, time: 0.2s }

x-floats: &floats
  seeds: { type: float, length: n, fill: { random: [1, 2] }, access: read }
  out: { type: float, length: n, access: write }

benchmarks:
  int64:
    description: A multiply and an add, counted as two.
    let: { addend: 7 }
    buffers:
      seeds: { type: ulong, length: n, fill: random, access: read }
      out: { type: ulong, length: n, access: write }
    run: { kernel: square_longs, global: n, local: 256 }
    items: 2 * 4 * n * steps
    validate:
      - check: out[i] == ulong(sum(lane, 4, fold(k, steps, x, ulong(seeds[i] + lane), ulong(x * x + addend + k))))
        sample: 64

  integer-division:
    defines: { T: uint, "OPERATION(x, k)": "x / ((x >> 20) + k + 1)" }
    validate:
      - { check: "out[i] == uint(sum(k, steps, div(seeds[i], (seeds[i] >> 20) + k + 1)))", sample: 1024 }

  float-division:
    defines: { T: float, "OPERATION(x, k)": "x / (x + k * 0x1p-10f)" }
    buffers: *floats
    validate:
      - { check: "out[i] == sum(k, steps, seeds[i] / (seeds[i] + k / 1024))", sample: 1024 }

  function:
    description: The `native_` forms may be far less exact, and are held only to 0.1%.
    parameters:
      name: [sqrt, rsqrt, exp, log, sin]
      form: [exact, native]
    let:
      prefix: if(form == 'native', 'native_', '')
    defines: { T: float, "OPERATION(x, k)": "$prefix$name(x + k * 0x1p-10f)" }
    functions:
      chosen(x): if(name == 'sqrt', sqrt(x), if(name == 'rsqrt', rsqrt(x), if(name == 'exp', exp(x), if(name == 'log', log(x), sin(x)))))
    buffers: *floats
    validate:
      - check: out[i] == sum(k, steps, chosen(seeds[i] + k / 1024))
        sample: 1024
        tolerance: { rel: "if(form == 'native', 1e-3, 1e-5)" }

  sub-group:
    parameters:
      operation: [broadcast, sum, scan]
    requires: { check: device.maxSubGroupSize > 0, reason: needs sub-groups }
    let:
      call: >-
        if(operation == 'broadcast', 'sub_group_broadcast(x, lane)',
        if(operation == 'sum', 'sub_group_reduce_add(x)', 'sub_group_scan_inclusive_add(x)'))
    options: -cl-std=CL2.0
    defines: { "EXCHANGE(x, lane)": $call }
    functions:
      given(item, lane, k): xor(seeds[item - item % lanes[0] + lane], k)
      got(item, k): >-
        if(operation == 'broadcast', given(item, k % lanes[0], k),
        sum(lane, if(operation == 'sum', lanes[0], item % lanes[0] + 1), given(item, lane, k)))
    buffers:
      lanes: { type: uint, length: 1, access: write }
    run: { kernel: exchange, global: n, local: 256 }
    validate:
      - device.minSubGroupSize <= lanes[0] && lanes[0] <= device.maxSubGroupSize
      - { check: "out[i] == uint(sum(k, steps, got(i, k)))", sample: 64 }

  divergence:
    description: The same work, with neighbouring work-items on so many different paths.
    parameters:
      ways: [1, 2, 4, 8, 16, 32, 64]
    baseline: { ways: 1 }
    run: { kernel: diverge, global: n, local: 256 }
    validate:
      - { check: "out[i] == fold(k, steps, x, seeds[i], uint(xor(x, x >> 15) * 2654435761))", sample: 1024 }
