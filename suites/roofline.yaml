# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  From bound by memory to bound by arithmetic. Each float is read, put through `fmas` multiply-adds and
  written, which makes `fmas` / 4 operations a byte.

benchmarks:
  fp32:
    source: ../kernels/roofline.cl
    parameters:
      fmas: { from: 1, to: 512, times: 2 }
    let:
      n: if(device.type == 'cpu', 24Mi, 128Mi)
      width: if(device.type == 'cpu', 16, 4)
      depth: if(device.type == 'cpu', 4, 2)
      # Each value still moves at its last step, so half of the steps would fail the check.
      factor: 1 - 1 / (2 * fmas)
      addend: 2 / fmas
    defines: { WIDTH: $width, DEPTH: $depth, FMAS: $fmas }
    buffers:
      in: { type: float, length: n, fill: random, access: read }
      out: { type: float, length: n, access: write }
    run: { kernel: iterate, global: n / width / depth, local: 256 }
    flops: 2 * fmas * n
    bytes: 2 * sizeof(in)
    iterations: { min: 10, time: 0.2s }
    validate:
      - check: out[i] == in[i] * factor ** fmas + addend * (1 - factor ** fmas) / (1 - factor)
        tolerance: { rel: 5e-5 }
