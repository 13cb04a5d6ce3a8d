# yaml-language-server: $schema=../schemas/suite.schema.json
description: Bandwidth through the image units, on random RGBA pixels that are each touched once.

defaults:
  source: ../kernels/image.cl
  parameters:
    format:
      - { pixel: float4, unorm: false }
      - { pixel: half4, unorm: false }
      - { pixel: uchar4, unorm: true }
  let:
    # A CPU samples images in software, far below the speed of its memory, so a small one will do.
    w: if(device.type == 'cpu', 1Ki, 8Ki)
    h: div(16 * w, 2 * sizeof(pixel))
    rows: 32
  defines: { ROWS: $rows }
  buffers:
    picture: { type: $pixel, image: [w, h], normalized: unorm, fill: random, access: read }
  iterations: { min: 10, time: 0.2s }

benchmarks:
  read:
    buffers:
      sums: { type: float, length: w * h / rows, access: write }
    run: { kernel: read_pixels, global: [w, h / rows], local: [64, 2] }
    bytes: sizeof(picture)
    validate:
      - check: >-
          sums[y * w + x] == sum(row, rows, sum(channel, 4, picture[((y * rows + row) * w + x) * 4 + channel]))
            / if(unorm, 255, 1)
        for: { y: h / rows, x: w }

  copy:
    buffers:
      twin: { type: $pixel, image: [w, h], normalized: unorm, access: write }
    run: { kernel: copy_pixels, global: [w, h], local: [32, 8] }
    bytes: 2 * sizeof(picture)
    validate:
      - { check: twin == picture, tolerance: { abs: 0 } }
