# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  Read bandwidth of local memory. Only the reads in the loop count as bytes. Every group sums the same
  table: the first is checked word by word, and the rest against it.

benchmarks:
  read:
    source: ../kernels/local-memory.cl
    parameters:
      width: [1, 2, 4, 8]
      group: [64, 256]
    let:
      n: device.computeUnits * if(device.type == 'cpu', 2Ki, 16Ki)
      reads: 32
      stride: 16
      loops: div(256, width)
    defines: { WIDTH: $width, GROUP: $group, READS: $reads, STRIDE: $stride }
    buffers:
      words: { type: uint$width, length: group + reads * stride, fill: random, access: read }
      sums: { type: uint, length: n, access: write }
    run: { kernel: read_local, global: n }
    bytes: n * loops * reads * width * 4
    iterations: { min: 10, time: 0.2s }
    expect: cache
    validate:
      - check: >-
          sums[i] == uint(sum(loop, loops, sum(k, reads, sum(lane, width,
            words[(i + loop % stride + k * stride) * width + lane]))))
        for: { i: group }
      - sums[i] == sums[i % group]
