# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  Peak arithmetic over vector widths. Each step is a multiply and an add, counted as two operations.
  Each output is checked against the value that all the steps lead to, so a kernel that does half of
  them fails.

defaults:
  source: ../kernels/compute.cl
  parameters:
    width: [1, 2, 4, 8, 16]
  let:
    n: device.computeUnits * if(device.type == 'cpu', 1Ki, 16Ki)
    chains: if(width == 16, 4, 8)
    lanes: chains * width
    # Both odd, so that a narrow integer does not come round to the same value after part of the steps.
    unroll: div(512, lanes) - 1
    loops: 129
    steps: loops * unroll
    nvidia: if(device.computeCapability >= 6.1, 1, 0)
  defines: { WIDTH: $width, CHAINS: $chains, UNROLL: $unroll, NVIDIA: $nvidia }
  run: { kernel: chains, args: [seeds, out, factor, addend, loops], global: n, local: 256 }
  iterations: { min: 10, time: 0.2s }

x-floats:
  let: &decay
    # A chain decays to about a third of its start, and is still moving at its last step.
    factor: float(1 - 1 / steps)
    addend: float(1 / steps)
    kept: factor ** steps
    gained: addend * (1 - kept) / (1 - factor)
  check: &decayed out[i] == kept * (lanes * seeds[i] + lanes * (lanes - 1) / 2) + lanes * gained

x-integers:
  let: &congruence
    factor: 13
    addend: 7
    # After all the steps, x has become x * times + plus.
    times: fold(k, steps, x, 1, uint(x * factor))
    plus: fold(k, steps, x, 0, uint(x * factor + addend))
  buffers: &words
    seeds: { type: uint, length: n, fill: { random: [0, 256] }, access: read }
    out: { type: uint, length: n, access: write }

benchmarks:
  fp32:
    defines: { T: float, SUM: float, STEP: FUSED }
    let: *decay
    buffers: &floats
      seeds: { type: float, length: n, fill: random, access: read }
      out: { type: float, length: n, access: write }
    flops: &operations 2 * n * lanes * steps
    validate:
      # Each of thousands of steps rounds once.
      - { check: *decayed, tolerance: { rel: 5e-4 } }

  fp64:
    defines: { T: double, SUM: double, STEP: FUSED }
    let: *decay
    buffers:
      seeds: { type: double, length: n, fill: random, access: read }
      out: { type: double, length: n, access: write }
    flops: *operations
    validate:
      - { check: *decayed, tolerance: { rel: 1e-11 } }

  fp16:
    description: Counts in whole numbers, which a half holds exactly up to 2048.
    arithmetic: fp16
    requires: &halves { check: "has('cl_khr_fp16') || nvidia == 1", reason: needs arithmetic in half precision }
    defines: &half { T: half, SUM: float, STEP: FUSED, HALVES: "" }
    let: &counting
      n: device.computeUnits * if(device.type == 'cpu', 256, 64Ki)
      loops: 29
      factor: 1
      addend: 1
    buffers: &whole
      <<: *floats
      seeds: { type: float, length: n, fill: i % 61, access: read }
    flops: *operations
    validate:
      - check: &counted out[i] == lanes * (seeds[i] + steps) + lanes * (lanes - 1) / 2
        tolerance: { abs: 0 }

  mixed:
    description: Products of halves, summed in floats.
    requires: *halves
    defines: *half
    # On NVIDIA's cards this is eight times slower than fp16.
    let: { <<: *counting, loops: "if(device.computeCapability > 0, 5, 29)" }
    buffers: *whole
    run: { kernel: mixed, global: n, local: 256 }
    flops: *operations
    validate:
      - out[i] == steps * (lanes * seeds[i] + lanes * (lanes - 1) / 2)

  int32:
    defines: { T: uint, SUM: uint, STEP: PLAIN }
    let: *congruence
    buffers: *words
    ops: *operations
    validate:
      - out[i] == uint(times * (lanes * seeds[i] + div(lanes * (lanes - 1), 2)) + lanes * plus)

  int24:
    description: mad24, on values that stay within 24 bits.
    defines: { T: uint, SUM: uint, STEP: MAD24 }
    let: { factor: 1, addend: 1 }
    buffers: *words
    ops: *operations
    validate: *counted

  int16:
    defines: { T: ushort, SUM: uint, STEP: PLAIN }
    let: *congruence
    buffers: *words
    ops: *operations
    validate:
      - out[i] == sum(k, lanes, ushort(times * (seeds[i] + k) + plus))

  int8:
    defines: { T: uchar, SUM: uint, STEP: PLAIN }
    let: *congruence
    buffers: *words
    ops: *operations
    validate:
      - out[i] == sum(k, lanes, uchar(times * (seeds[i] + k) + plus))

  int8-dot:
    description: Dot products of four bytes, each counted as eight operations.
    arithmetic: int8-dot
    requires:
      check: has('cl_khr_integer_dot_product') || nvidia == 1
      reason: needs an instruction for the dot product of bytes
    where: width == 1
    defines: { T: uint, SUM: uint, STEP: DOT }
    options: -cl-std=CL3.0
    let: { factor: 0x0b070503, addend: 0 }
    buffers: *words
    ops: 8 * n * lanes * steps
    validate:
      - check: >-
          out[i] == uint(sum(c, lanes, fold(k, steps, x, seeds[i] + c, uint(x + 3 * uchar(x)
            + 5 * uchar(x >> 8) + 7 * uchar(x >> 16) + 11 * (x >> 24)))))
        sample: 256
