# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  A bitonic sort of random words, in place. The keys are put back ahead of each run, untimed, and each counts
  as one item. The result is compared with the host's sort.

benchmarks:
  bitonic:
    source: ../kernels/examples/sort.cl
    parameters:
      group: [64, 256]
    let:
      n: if(device.type == 'cpu', 128Ki, 4Mi)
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
    iterations: { min: 10, time: 0.3s }
    validate: keys == sort(old(keys))
