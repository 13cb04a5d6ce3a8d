# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  Peak rates of NVIDIA's matrix units, on random data. Each product of two values counts as two operations.
  Every group computes the same tile over and over: the first is checked term by term, and the rest against it.

defaults:
  group: matrix
  source: ../kernels/matrix.cl
  parameters:
    form: [mma, wgmma]
  let:
    # Ones draw less power than random data, so a card may hold a higher clock: try `--set ones=true`.
    ones: false
    one: 1
    groups: 24 * device.computeUnits
    columns: if(form == 'wgmma', 256, 32)
    rounds: 512
    # How many rounds `wgmma` adds up before it starts afresh.
    laps: min(16, rounds)
    slices: 4
    # How many values make a slice, which one instruction takes, and how many a row.
    k: 16
    inner: k * slices
    # Accumulators cut their sums short, and do not round them.
    error: 1.5e-3
    target: if(form == 'wgmma', 'sm_90a', '')
  requires:
    - &nvidia { check: device.computeCapability >= 8, reason: "needs NVIDIA's matrix instructions, of compute capability 8.0" }
    - &hopper { check: form == 'mma' || device.computeCapability == 9, reason: "needs the matrix instructions of NVIDIA's Hopper" }
  target: $target
  defines: { FORM: $form, COLUMNS: $columns, SLICES: $slices, LAPS: $laps, K: $k, SUM: float }
  buffers:
    C: { type: float, length: groups * 64 * 8, access: write }
  setup:
    - { fill: A, with: one, when: ones }
    - { fill: B, with: one, when: ones }
  run: { kernel: multiply, args: [A, B, C, rounds], global: 128 * groups }
  flops: &operations 2 * groups * rounds * 64 * columns * inner
  iterations: { min: 10, time: 0.1s }
  # At their peak, these units take a card to its power cap.
  expect: throttled
  validate:
    - check: C[r * 8 + c] == rounds * sum(b, columns / 8, sum(j, inner, A[r * inner + j] * B[(8 * b + c) * inner + j]))
      for: &tile { r: 64, c: 8 }
      tolerance: { rel: error }
    - &alike { check: "C[i] == C[i % 512]", tolerance: { abs: 0 } }

benchmarks:
  fp16:
    arithmetic: matrix-fp16
    defines: { INPUT: f16 }
    buffers:
      A: { type: half, length: 64 * inner, fill: random, access: read }
      B: { type: half, length: columns * inner, fill: random, access: read }

  bf16:
    arithmetic: matrix-bf16
    defines: { INPUT: bf16 }
    buffers:
      A: { type: bfloat16, length: 64 * inner, fill: random, access: read }
      B: { type: bfloat16, length: columns * inner, fill: random, access: read }

  tf32:
    description: Floats, of which the unit reads the first 11 bits of the significand.
    arithmetic: matrix-tf32
    let: { k: 8 }
    defines: { INPUT: tf32 }
    buffers:
      A: { type: float, length: 64 * inner, fill: random, access: read }
      B: { type: float, length: columns * inner, fill: random, access: read }

  fp8:
    description: E4M3 values from 1/8 to 15/8, summed in floats.
    arithmetic: matrix-fp8
    # Its accumulators keep only 14 bits.
    let: { k: 32, one: 0x38, laps: 4, error: 1e-2 }
    requires:
      - *nvidia
      - { <<: *hopper, check: device.computeCapability == 9 }
    defines: { INPUT: e4m3 }
    buffers:
      A: { type: uchar, length: 64 * inner, fill: { random: [0x20, 0x40] }, access: read }
      B: { type: uchar, length: columns * inner, fill: { random: [0x20, 0x40] }, access: read }
    validate:
      - check: >-
          C[r * 8 + c] == rounds * sum(b, columns / 8, sum(j, inner,
            e4m3(A[r * inner + j]) * e4m3(B[(8 * b + c) * inner + j])))
        for: *tile
        tolerance: { rel: error }
      - *alike

  int8:
    arithmetic: matrix-int8
    let: { k: 32, error: null }
    defines: { INPUT: s8, SUM: int }
    buffers:
      A: { type: char, length: 64 * inner, fill: random, access: read }
      B: { type: char, length: columns * inner, fill: random, access: read }
      C: { type: int, length: groups * 64 * 8, access: write }
    flops: null
    ops: *operations
    validate:
      - check: C[r * 8 + c] == int(rounds * sum(b, columns / 8, sum(j, inner, A[r * inner + j] * B[(8 * b + c) * inner + j])))
        for: *tile
      - *alike

  fp64:
    description: "`mma` is the shape m8n8k4, and `wide` is m16n8k8."
    arithmetic: matrix-fp64
    parameters:
      form: [mma, wide]
    let: { k: 8, slices: 2, error: 1e-12 }
    defines: { INPUT: f64, SUM: double, DOUBLES: "" }
    buffers:
      A: { type: double, length: 64 * inner, fill: random, access: read }
      B: { type: double, length: columns * inner, fill: random, access: read }
      C: { type: double, length: groups * 64 * 8, access: write }
