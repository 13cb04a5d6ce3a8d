# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  The prefix sums of random words, in two launches: the total of each block, and then its sums. Each word
  counts as one item, and is read twice and written once. Every sum is checked exactly.

benchmarks:
  inclusive:
    source: ../kernels/examples/scan.cl
    parameters:
      group: [64, 256]
    let:
      n: if(device.type == 'cpu', 4Mi, 64Mi)
      depth: 16
    buffers:
      in: { type: uint, length: n, fill: random, access: read }
      totals: { type: uint, length: n / 4 / depth / group }
      out: { type: uint, length: n }
    run:
      - { kernel: total, args: [in, totals, depth, { local: 4 * group }], global: n / 4 / depth, local: group }
      - { kernel: scan, args: [in, totals, out, depth, { local: 4 * group }], global: n / 4 / depth, local: group }
    items: n
    bytes: 2 * sizeof(in) + sizeof(out)
    iterations: { min: 10, time: 0.3s }
    validate:
      - out[i] == uint(cumsum(in)[i])
      - totals[i] == uint(sum(k, 4 * depth * group, in[i * 4 * depth * group + k]))
