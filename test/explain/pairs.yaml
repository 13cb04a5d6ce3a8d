description: Slow kernels and their mended forms, to which the advice of `bench explain` is held.

defaults:
  source: pairs.cl
  parameters:
    mended: [0, 1]
  let:
    w: if(device.type == 'cpu', 256, 8192)
    n: w * w
  defines: { MENDED: $mended }
  buffers:
    in: { type: float, length: n, fill: normal, access: read }
    out: { type: float, length: n, access: write }
  iterations: 5

benchmarks:
  transpose:
    run: { kernel: transpose, global: [w, w / 4], local: [32, 8] }
    validate: &turned { check: "out[c * w + r] == in[r * w + c]", for: { r: w, c: w } }
  swapped:
    run: { kernel: swapped, global: [w, w], local: [256, 1] }
    validate: out[i] == 2 * in[i]
  field:
    let: { n: w * w / 2 }
    buffers:
      records: { type: float, length: 8 * n, fill: normal, access: read }
    run: { kernel: field, global: n, local: 256 }
    validate: out[i] == 2 * records[if(mended == 1, 3 * n + i, 8 * i + 3)]
  stretches:
    buffers:
      out: { type: float, length: n / 64, access: write }
    run: { kernel: stretches, global: n / 64, local: 256 }
    validate: out[i] == sum(k, 64, in[if(mended == 1, k * n / 64 + i, 64 * i + k)])
  tile:
    run: { kernel: tile, global: [w, w / 4], local: [32, 8] }
    validate: *turned
  bins:
    buffers:
      in: { type: uchar, length: 4 * n, fill: random, access: read }
      out: { type: uint, length: n / 16, access: write }
    run: { kernel: bins, global: n / 16, local: 128 }
    validate: { for: { i: n / 16 }, check: "out[i] == sum(k, 64, if(div(in[k * n / 16 + i], 128) == div(in[i], 128), 1, 0))" }
  branch:
    let: { n: w * w / 4 }
    run: { kernel: branch, global: n, local: 256 }
    validate: out[i] == if(i % 2 == 1, 2, 3)
  lengths:
    let: { n: w * w / 4 }
    buffers:
      turns: { type: int, length: n, fill: "if(if(mended == 1, i % 1024 < 32, i % 32 == 0), 1000, 30)", access: read }
    run: { kernel: lengths, global: n, local: 256 }
    validate: out[i] == 2
  alone:
    buffers:
      out: { type: float, length: n / 256, access: write }
    run: { kernel: alone, groups: n / 256, local: "if(mended == 1, 16, 256)" }
    validate: out[i] == sum(k, 256, in[256 * i + k])
  filter:
    buffers:
      in: { type: float, length: n + 64, fill: normal, access: read }
      taps: { type: float, length: 64, fill: normal, access: read }
    run: { kernel: filter, global: "n / if(mended == 1, 16, 1)", local: 256 }
    validate: { check: "out[i] == sum(k, 64, taps[k] * in[i + k])", sample: 4096 }
  histogram:
    buffers:
      in: &words { type: uint, length: n, fill: random, access: read }
      counts: { type: uint, length: 256, fill: 0, reset: true }
    run: { kernel: histogram, global: n / 256, local: 256 }
    validate: { check: "counts[i] == sum(k, n, if(in[k] % 256 == i, 1, 0))", sample: 2 }
  barriers:
    buffers:
      out: { type: float, length: n / 4096, access: write }
    run: { kernel: barriers, global: n / 16, local: 256 }
    validate: out[i] == sum(k, 4096, in[4096 * i + k])
  literals:
    let: { n: w * w / 4 }
    run: { kernel: literals, global: n, local: 256 }
    validate: out[i] == 1
  digits:
    let: { base: 10, n: w * w / 4 }
    buffers: &integers
      in: *words
      out: { type: uint, length: n, access: write }
    run: { kernel: digits, global: n, local: 256 }
    validate: out[i] <= 320
  powers:
    run: { kernel: powers, global: n, local: 256 }
    validate: { check: "out[i] == sum(k, 4, (abs(in[i]) + k + 1) ** 3)", sample: 4096 }
  lookup:
    buffers:
      <<: *integers
      squares: { type: uint, length: 16, fill: i * i, access: read }
    run: { kernel: lookup, global: n, local: 256 }
    validate: { check: "out[i] == sum(k, 8, (in[i] >> 4 * k & 15) ** 2)", sample: 4096 }
  array:
    let: { n: w * w / 4 }
    buffers: *integers
    run: { kernel: array, global: n, local: 256 }
    validate: out[i] >= 1 && out[i] <= 6
