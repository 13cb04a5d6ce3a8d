# yaml-language-server: $schema=../schemas/suite.schema.json
description: Read bandwidth against the working set. Each step down is a cache that the set has outgrown.

defaults:
  group: on-chip memory
  source: ../kernels/cache.cl
  let:
    width: if(device.type == 'cpu', 16, 4)
    group: if(device.type == 'cpu', 32, 256)
    depth: 32
    block: width * group * depth
    n: div(size, 4)
    total: max(size, if(device.type == 'cpu', 256Mi, 4Gi))
  defines: { WIDTH: $width, GROUP: $group, DEPTH: $depth }
  buffers:
    words: { type: uint, length: n, fill: random, access: read }
    sums: { type: uint, length: total / 4 / block, access: write }
  run: { kernel: read_wrapped, args: [words, sums, n / width - 1], global: total / 4 / width / depth }
  bytes: total
  iterations: { min: 10, time: 0.2s }
  expect: cache
  validate:
    # The first lap word by word, and the others against it.
    - check: sums[i] == uint(sum(k, block, words[(i * block + k) % n]))
      for: { i: "ceil_div(n, block)" }
    - sums[i] == sums[i % ceil_div(n, block)]

benchmarks:
  read:
    description: The same number of bytes for every size, read in laps.
    parameters:
      size: { from: 16Ki, to: 1Gi, times: 2 }

  once:
    description: One lap of a set that may fit the last cache, after a run that left it there or after an eviction.
    parameters:
      size: [16Mi, 32Mi]
      state: [warm, cold]
    let: { total: size, depth: 8 }
    cache: $state
    expect: [cache, launch-floor, timer-resolution]
