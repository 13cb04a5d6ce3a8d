# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  A box blur of a PNG, in which each pixel counts as one item. A seeded sample of the result is checked
  exactly. `--set picture=/full/path.png` takes another picture, and `--dump` saves the result as a PNG.

benchmarks:
  box:
    source: ../kernels/examples/blur.cl
    parameters:
      radius: [1, 2]
    let:
      picture: "'../kernels/examples/test-card.png'"
      side: 2 * radius + 1
    defines: { RADIUS: $radius }
    buffers:
      in: { type: uchar4, fill: { file: $picture }, access: read }
      out: { type: uchar4, shape: [width(in), height(in)] }
    run: { kernel: blur, global: [width(in), height(in)] }
    items: width(in) * height(in)
    bytes: sizeof(in) + sizeof(out)
    expect: [cache, patterned]
    iterations: { min: 10, time: 0.3s }
    validate:
      - for: { y: height(in), x: width(in), channel: 4 }
        sample: 256Ki
        let:
          total: >-
            sum(v, side, sum(u, side, in[channel + 4 * (clamp(y + v - radius, 0, height(in) - 1) * width(in)
              + clamp(x + u - radius, 0, width(in) - 1))]))
        check: out[channel + 4 * (y * width(in) + x)] == div(total, side * side)
