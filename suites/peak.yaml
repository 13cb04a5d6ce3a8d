# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  The quick tour: one case for each peak, in the shape that suits the kind of device. Outputs of gigabytes
  are checked at seeded points; the suites named for each part sweep more shapes and check every element.

defaults:
  let:
    cpu: device.type == 'cpu'
    # With `--set clock=host --set runs=20`, the host times a batch, as other tools do.
    clock: "'device'"
    runs: 1
  timer: $clock
  batch: runs
  iterations: { min: 10, time: 0.1s }

x-memory: &memory
  source: ../kernels/bandwidth.cl
  let: &stream
    wanted: if(cpu, max(192Mi, 4 * device.cacheSize), 2Gi)
    size: div(min(wanted, device.maxAlloc, div(device.globalMemory, 4)), 4Mi) * 4Mi
    n: size / 4
    width: if(cpu, 16, 4)
    group: if(cpu, 64, min(1024, device.maxWorkGroupSize))
    depth: 1
    block: width * group * depth
  defines: { WIDTH: $width, GROUP: $group, DEPTH: $depth }
  buffers: &arrays
    a: { type: float, length: n, access: write }
    b: { type: float, length: n, fill: random, access: read }
    c: { type: float, length: n, fill: random, access: read }

x-arithmetic:
  let: &chains
    width: if(cpu, 16, 1)
    n: device.computeUnits * if(cpu, 1Ki, 16Ki)
    chains: if(cpu, 6, 8)
    lanes: chains * width
    unroll: if(cpu, 7, 127)
    loops: if(cpu, 129, 65)
    steps: loops * unroll
  floats: &floats
    source: ../kernels/compute.cl
    let: &decay
      <<: *chains
      factor: float(1 - 1 / steps)
      addend: float(1 / steps)
      kept: factor ** steps
      gained: addend * (1 - kept) / (1 - factor)
    buffers:
      seeds: { type: float, length: n, fill: random, access: read }
      out: { type: float, length: n, access: write }
    run: &iterate { kernel: chains, global: n, local: 256 }
    flops: 2 * n * lanes * steps
    validate:
      - check: out[i] == kept * (lanes * seeds[i] + lanes * (lanes - 1) / 2) + lanes * gained
        tolerance: { rel: 5e-4 }
  halves: &halves
    <<: *floats
    requires: has('cl_khr_fp16')
    defines: { T: half, SUM: float, STEP: FUSED, <<: &shape { WIDTH: $width, CHAINS: $chains, UNROLL: $unroll } }
    let:
      <<: *chains
      width: if(cpu, 16, 2)
      n: device.computeUnits * if(cpu, 256, 64Ki)
      loops: 15
      factor: 1
      addend: 1
    buffers:
      seeds: { type: float, length: n, fill: i % 31, access: read }
      out: { type: float, length: n, access: write }
  integers: &integers
    source: ../kernels/compute.cl
    let:
      <<: *chains
      factor: 13
      addend: 7
      times: fold(k, steps, x, 1, uint(x * factor))
      plus: fold(k, steps, x, 0, uint(x * factor + addend))
    buffers:
      seeds: { type: uint, length: n, fill: random, access: read }
      out: { type: uint, length: n, access: write }
    run: *iterate
    ops: 2 * n * lanes * steps

x-transfer:
  up: &up
    let: { n: "div(min(32Mi, device.maxAlloc), 4)" }
    run: { copy: source, to: target }
    timer: host
    bytes: sizeof(source)
    warmup: 1
    validate: target == noise
    # The device draws random data far faster than the host.
    setup: { copy: noise, to: source }
    buffers:
      noise: &noise { type: uint, length: n, fill: random, access: read }
      source: { type: uint, length: n, memory: host }
      target: { type: uint, length: n }
  down: &down
    <<: *up
    setup: null
    validate: target == source
    buffers:
      source: *noise
      target: { type: uint, length: n, memory: host }

benchmarks:
  read:
    <<: *memory
    source: ../kernels/$file.cl
    let:
      <<: *stream
      wanted: if(cpu, max(192Mi, 4 * device.cacheSize), 4Gi)
      group: if(cpu, 1, 256)
      depth: if(cpu, min(16Ki, div(n, width)), 16)
      file: if(group == 1, 'streams', 'bandwidth')
    buffers:
      words: { type: uint, length: n, fill: random, access: read }
      sums: { type: uint, length: n / block, access: write }
    run: { kernel: read, global: n / width / depth }
    bytes: sizeof(words)
    validate:
      - { check: "sums[i] == uint(sum(k, block, words[i * block + k]))", sample: 128 }

  write:
    <<: *memory
    let: { <<: *stream, group: 256, depth: 2 }
    buffers:
      hashes: { type: uint, length: n, access: write }
    run: { kernel: write, global: n / width / depth }
    bytes: sizeof(hashes)
    validate:
      - { check: "hashes[i] == xor(uint(i * 2654435761), uint(i * 2654435761) >> 15)", sample: 256 }

  copy:
    <<: *memory
    run: { kernel: copy, global: n / width / depth }
    bytes: 2 * sizeof(a)
    validate:
      - { check: a == b, sample: 256, tolerance: { abs: 0 } }

  triad:
    <<: *memory
    let: { <<: *stream, width: "if(cpu, 16, 2)", group: "min(512, device.maxWorkGroupSize)" }
    run: { kernel: triad, args: [a, b, c, 3], global: n / width / depth }
    bytes: 3 * sizeof(a)
    validate:
      - { check: "a[i] == b[i] + 3 * c[i]", sample: 256 }

  dot:
    <<: *memory
    let: { <<: *stream, group: 256, depth: 4 }
    buffers:
      <<: *arrays
      parts: { type: float, length: n / block, access: write }
    run: { kernel: dot_parts, global: n / width / depth }
    bytes: 2 * sizeof(b)
    validate:
      - { check: "parts[i] == sum(k, block, b[i * block + k] * c[i * block + k])", sample: 128 }

  local-memory:
    source: ../kernels/local-memory.cl
    let:
      width: if(cpu, 8, 2)
      group: 256
      n: device.computeUnits * if(cpu, 2Ki, 16Ki)
      reads: 32
      stride: 16
      loops: div(256, width)
    defines: { WIDTH: $width, GROUP: $group, READS: $reads, STRIDE: $stride }
    buffers:
      words: { type: uint$width, length: group + reads * stride, fill: random, access: read }
      sums: { type: uint, length: n, access: write }
    run: { kernel: read_local, global: n }
    bytes: n * loops * reads * width * 4
    expect: cache
    validate:
      - check: >-
          sums[i] == uint(sum(loop, loops, sum(k, reads, sum(lane, width,
            words[(i + loop % stride + k * stride) * width + lane]))))
        for: { i: group }
      - sums[i] == sums[i % group]

  image:
    source: ../kernels/image.cl
    let: { side: "if(cpu, 1Ki, 4Ki)", rows: 32 }
    defines: { ROWS: $rows }
    buffers:
      pixels: { type: float4, length: side * side, fill: random, access: read }
      picture: { type: float4, image: [side, side], access: read }
      sums: { type: float, length: side * side / rows, access: write }
    setup: { copy: pixels, to: picture }
    run: { kernel: read_pixels, global: [side, side / rows], local: [64, 2] }
    bytes: sizeof(picture)
    validate:
      - check: sums[y * side + x] == sum(row, rows, sum(channel, 4, pixels[((y * rows + row) * side + x) * 4 + channel]))
        for: { y: side / rows, x: side }
        sample: 64

  fp32:
    <<: *floats
    defines: { T: float, SUM: float, STEP: FUSED, <<: *shape }

  fp64:
    <<: *floats
    let: { <<: *decay, width: "if(cpu, 8, 1)" }
    defines: { T: double, SUM: double, STEP: FUSED, <<: *shape }
    buffers:
      seeds: { type: double, length: n, fill: random, access: read }
      out: { type: double, length: n, access: write }

  fp16:
    <<: *halves
    validate:
      - { check: &counted "out[i] == lanes * (seeds[i] + steps) + lanes * (lanes - 1) / 2", tolerance: { abs: 0 } }

  mixed:
    <<: *halves
    run: { <<: *iterate, kernel: mixed }
    validate: out[i] == steps * (lanes * seeds[i] + lanes * (lanes - 1) / 2)

  int32:
    <<: *integers
    defines: { T: uint, SUM: uint, STEP: PLAIN, <<: *shape }
    validate: out[i] == uint(times * (lanes * seeds[i] + div(lanes * (lanes - 1), 2)) + lanes * plus)

  int24:
    <<: *integers
    let: { <<: *chains, factor: 1, addend: 1 }
    defines: { T: uint, SUM: uint, STEP: MAD24, <<: *shape }
    buffers:
      seeds: { type: uint, length: n, fill: [0, 7, 255], access: read }
      out: { type: uint, length: n, access: write }
    validate: *counted

  int16:
    <<: *integers
    defines: { T: ushort, SUM: uint, STEP: PLAIN, <<: *shape }
    validate: out[i] == sum(k, lanes, ushort(times * (seeds[i] + k) + plus))

  int8:
    <<: *integers
    defines: { T: uchar, SUM: uint, STEP: PLAIN, <<: *shape }
    validate: out[i] == sum(k, lanes, uchar(times * (seeds[i] + k) + plus))

  int8-dot:
    <<: *integers
    requires: has('cl_khr_integer_dot_product')
    let: { <<: *chains, width: 1, factor: 0x0b070503, addend: 0 }
    defines: { T: uint, SUM: uint, STEP: DOT, <<: *shape }
    options: -cl-std=CL3.0
    ops: 8 * n * lanes * steps
    validate:
      - check: >-
          out[i] == uint(sum(c, lanes, fold(k, steps, x, uint(seeds[i] + c), uint(x + 3 * uchar(x)
            + 5 * uchar(x >> 8) + 7 * uchar(x >> 16) + 11 * (x >> 24)))))
        sample: 64

  upload: *up

  map-upload:
    <<: *up
    run: &mapped { copy: source, to: target, via: map }

  pinned-upload:
    <<: *up
    buffers:
      noise: *noise
      source: { type: uint, length: n, memory: pinned }
      target: { type: uint, length: n }

  download: *down

  map-download:
    <<: *down
    run: *mapped

  pinned-download:
    <<: *down
    buffers:
      source: *noise
      target: { type: uint, length: n, memory: pinned }

  launch: &launch
    description: A kernel of one item, by its own event.
    code: kernel void mark(global int *out) { *out = 1; }
    buffers:
      out: { type: int, length: 1 }
    run: { kernel: mark, global: 1 }
    iterations: 1000
    expect: [launch-floor, timer-resolution]
    validate: out == [1]

  round-trip:
    <<: *launch
    description: The same kernel, from before its enqueue until the wait returns.
    timer: host
