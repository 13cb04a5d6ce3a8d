# yaml-language-server: $schema=../schemas/suite.schema.json
description: The tiled matrix product, as a space for `bench tune`. A full sweep builds over a thousand programs.

benchmarks:
  tiled:
    source: ../kernels/matmul.cl
    parameters:
      across: [8, 16, 32, 64]
      down: [4, 8, 16, 32]
      columns: [1, 2, 4, 8]
      rows: [1, 2, 4, 8]
      depth: [8, 16, 32]
      pad: [0, 4]
    let:
      n: if(device.type == 'cpu', 256, 2048)
    where:
      - across * down <= 512
      - across * columns <= 256
      - depth * (across * columns + down * rows + pad) * sizeof(float) <= 32Ki
    defines: { ACROSS: $across, DOWN: $down, COLUMNS: $columns, ROWS: $rows, DEPTH: $depth, PAD: $pad }
    buffers:
      A: { type: float, length: n * n, fill: random, access: read }
      B: { type: float, length: n * n, fill: random, access: read }
      C: { type: float, length: n * n, access: write }
    run: { kernel: tiled, global: [n / columns, n / rows] }
    flops: 2 * n ** 3
    iterations: 10
    warmup: 1
    # A case that spills is only a slow case to a search.
    expect: spill
    validate:
      - check: C[r * n + c] == sum(k, n, A[r * n + k] * B[k * n + c])
        for: { r: n, c: n }
        sample: 128
