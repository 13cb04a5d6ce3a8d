# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  A product of square matrices, from naive to fast. A product costs the host as much as the device, so
  a seeded sample of the elements is checked, and the rest only for having been written.

defaults:
  source: ../kernels/matmul.cl
  let:
    n: if(device.type == 'cpu', 512, 4096)
  buffers:
    A: { type: float, length: n * n, fill: random, access: read }
    B: { type: float, length: n * n, fill: random, access: read }
    C: { type: float, length: n * n, access: write }
  flops: 2 * n ** 3
  iterations: { min: 10, time: 0.3s }
  validate:
    - check: C[r * n + c] == sum(k, n, A[r * n + k] * B[k * n + c])
      for: { r: n, c: n }
      sample: 1024
    - C[i] > 0

benchmarks:
  naive:
    description: One element an item, straight from global memory.
    run: { kernel: naive, global: [n, n], local: [16, 16] }

  tiled:
    description: Groups of side × side items, each with a block × block square, through local memory.
    parameters:
      side: [8, 16, 32]
      block: [1, 2, 4, 8]
    baseline: { block: 1 }
    let:
      depth: 16
    where:
      - side * block <= 128
    requires:
      - 2 * depth * (side * block + 4) * sizeof(float) <= device.localMemory
    defines: { ACROSS: $side, DOWN: $side, COLUMNS: $block, ROWS: $block, DEPTH: $depth, PAD: 4 }
    run: { kernel: tiled, global: [n / block, n / block] }

  pipelined:
    description: Wide loads, and the next strip on its way while this one is multiplied.
    source: ../kernels/matmul-pipelined.cl
    let:
      # The side of a group's tile, and the rows and columns of each item's part of it.
      tile: min(128, n)
      rows: if(device.type == 'cpu', 8, 16)
      columns: 8
      items: tile * tile / (rows * columns)
    requires:
      # Each 32 items take a part of 8 × rows by 32 results.
      - check: n % tile == 0 && tile % (8 * rows) == 0 && tile % 32 == 0
        reason: needs a side that is a multiple of 128
    defines: { HEIGHT: $tile, WIDTH: $tile, ROWS: $rows, COLUMNS: $columns, DEPTH: 8, ACROSS: 4 }
    run: { kernel: pipelined, global: [n / tile * items, n / tile] }

  fp16:
    description: Halves on the matrix units, summed in floats. B is stored transposed, as a model's weights are.
    source: ../kernels/matmul-half.cl
    target: sm_90a
    arithmetic: matrix-fp16
    let:
      n: 8192
      # How many rows of tiles are worked on together.
      band: if(n % 2Ki == 0, 16, 2)
    requires:
      - { check: device.computeCapability == 9, reason: "needs the matrix instructions of NVIDIA's Hopper" }
      - { check: n % 256 == 0, reason: needs a side that is a multiple of 256 }
    defines: { N: $n }
    buffers:
      A: { type: half, length: n * n, fill: { random: [-1, 1] }, access: read }
      B: { type: half, length: n * n, fill: { random: [-1, 1] }, access: read }
      C: { type: half, length: n * n, access: write }
    run: { kernel: product, args: [A, B, C], groups: [band, n / 256, n / 128 / band], local: [256, 1, 1] }
    # A longer run takes the card to its power cap.
    warmup: 3
    iterations: 10
    expect: throttled
    validate:
      - check: C[r * n + c] == sum(k, n, A[r * n + k] * B[c * n + k])
        for: { r: n, c: n }
        sample: 1024
        tolerance: { norm: 1e-3 }
