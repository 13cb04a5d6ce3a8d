# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  A batch of complex Fourier transforms of normal noise. One of size N counts as the customary 5 N log₂ N
  operations, and each number is read and written once. A seeded sample of frequencies is checked against the
  definition, and every transform's energy.

defaults:
  parameters:
    size: [128, 512]
  let:
    n: if(device.type == 'cpu', 128Ki, 16Mi)
  defines: { SIZE: $size }
  buffers:
    in: { type: float2, length: n, fill: normal, access: read }
    out: { type: float2, length: n }
  flops: 5 * n * log2(size)
  bytes: sizeof(in) + sizeof(out)
  expect: cache
  iterations: { min: 10, time: 0.3s }
  validate:
    - for: { row: n / size, f: size }
      sample: 1024
      let:
        first: 2 * row * size
        angle: 2 * pi * f / size
        real: sum(t, size, in[first + 2 * t] * cos(angle * t) + in[first + 2 * t + 1] * sin(angle * t))
        imaginary: sum(t, size, in[first + 2 * t + 1] * cos(angle * t) - in[first + 2 * t] * sin(angle * t))
      check: out[first + 2 * f] == real && out[first + 2 * f + 1] == imaginary
    # Parseval's theorem.
    - for: { row: n / size }
      let: { first: 2 * row * size }
      check: sum(k, 2 * size, out[first + k] ** 2) / sum(k, 2 * size, in[first + k] ** 2) / size == 1

benchmarks:
  radix-2:
    description: The plain form. `bench explain` blames its barriers, and the sines and cosines in its loop.
    source: ../kernels/examples/fft.cl
    run: { kernel: fft, global: n / 2, local: size / 2 }

  forward:
    description: That advice followed, with passes of radix 8 and a table of roots.
    source: ../kernels/examples/fft-radix8.cl
    let:
      rows: ceil_div(1Ki, size)
      # The radix of the last pass, after those of radix 8.
      last: 2 ** ((int(log2(size)) - 1) % 3 + 1)
    defines: { ROWS: $rows, LAST: $last }
    buffers:
      roots: { type: float2, length: size / 2, fill: "if(i % 2 == 0, cos(pi * i / size), -sin(pi * (i - 1) / size))", access: read }
    run: { kernel: fft, global: [size / 8, n / size], local: [size / 8, rows] }
