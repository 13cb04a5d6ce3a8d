# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  32-bit atomic additions a second, from full contention to none. Each addition in the source counts,
  though a compiler may combine those of neighbouring items. The sums are checked exactly.

defaults:
  group: atomics
  source: ../kernels/atomics.cl
  let:
    n: if(device.type == 'cpu', 64Ki, 4Mi)
    group: 256
    repeats: 16
    # What an item adds beyond its value: 0 + 1 + ... + (repeats - 1).
    extra: div(repeats * (repeats - 1), 2)
  defines: { GROUP: $group, TARGETS: $targets, REPEATS: $repeats }
  buffers:
    values: { type: uint, length: n, fill: random, access: read }
  ops: n * repeats
  iterations: { min: 10, time: 0.2s }

benchmarks:
  global:
    parameters:
      targets: [1, 32, 1Ki, 64Ki]
    buffers:
      counters: { type: uint, length: targets, fill: 0 }
    run: { kernel: add_global, global: n, local: group }
    validate:
      - counters[i] == uint(sum(k, ceil_div(n - i, targets), repeats * values[k * targets + i] + extra))

  local:
    parameters:
      targets: [1, 8, 32, 256]
    let: { repeats: 64 }
    buffers:
      counters: { type: uint, length: n / group * targets, access: write }
    run: { kernel: add_local, global: n, local: group }
    validate:
      - check: counters[g * targets + t] == uint(sum(k, group / targets, repeats * values[g * group + k * targets + t] + extra))
        for: { g: n / group, t: targets }
