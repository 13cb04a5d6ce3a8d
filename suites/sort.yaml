# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  A bitonic sort of random words, in place. The keys are put back ahead of each run, untimed, and each counts
  as one item. Every launch goes over all of them. The result is compared with the host's sort.

benchmarks:
  bitonic:
    source: ../kernels/examples/sort.cl
    parameters:
      group: [64, 256]
    let:
      n: if(device.type == 'cpu', 128Ki, 4Mi)
      # How many sizes have strides beyond a group.
      far: max(0, log2(n / 2 / group))
    requires: popcount(n) == 1
    buffers:
      keys: { type: uint, length: n, fill: random, reset: true }
    run:
      for: { size: { from: 2, to: n, times: 2 } }
      do:
        - for: { stride: { from: size / 2, to: 2 * group, divide: 2 } }
          do: { kernel: merge_far, global: n / 2, local: group }
        - { kernel: merge_near, args: [keys, size, { local: 8 * group }], global: n / 2, local: group }
    items: n
    bytes: 2 * sizeof(keys) * (log2(n) + far * (far + 1) / 2)
    expect: cache
    iterations: { min: 10, time: 0.3s }
    validate: keys == sort(old(keys))
