# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  The quick tour: one case for each peak, in the shape that suits the kind of device. The suites that it takes
  them from sweep more shapes.

defaults:
  let:
    cpu: device.type == 'cpu'
    # With `--set clock=host --set runs=20`, the host times a batch, as other tools do.
    clock: "'device'"
    runs: 1
  where: null
  timer: $clock
  batch: runs
  iterations: { min: 10, time: 0.1s }

include:
  - suite: bandwidth.yaml
    benchmarks: [read, write, copy, triad, dot]
    set:
      width: if(cpu, 16, 4)
      group: 256
      wanted: if(cpu, max(192Mi, 4 * device.cacheSize), 2Gi)
  - suite: local-memory.yaml
    benchmarks: { local-memory: read }
    set: { width: "if(cpu, 8, 2)", group: 256 }
  - suite: image.yaml
    benchmarks: { image: read }
    set: { pixel: "'float4'", unorm: false, w: side, h: side }
  - suite: compute.yaml
    set: { width: "if(cpu, 16, 1)", chains: "if(cpu, 6, 8)", unroll: "if(cpu, 7, 127)", loops: "if(cpu, 129, 65)" }
  - suite: matrix.yaml
    benchmarks: { matrix-fp16: fp16, matrix-bf16: bf16, matrix-tf32: tf32, matrix-fp8: fp8, matrix-int8: int8, matrix-fp64: fp64 }
    set: { form: "if(device.computeCapability == 9, 'wgmma', 'mma')" }
  - suite: transfer.yaml
    benchmarks:
      upload: write
      map-upload: map-write
      pinned-upload: write
      download: read
      map-download: map-read
      pinned-download: read
    set: { size: "min(32Mi, device.maxAlloc)", memory: "'host'" }

x-transfer: &transfer { timer: host, warmup: 1, expect: null }

benchmarks:
  read:
    let:
      wanted: if(cpu, max(192Mi, 4 * device.cacheSize), 4Gi)
      group: if(cpu, 1, 256)
  copy:
    let: { group: "if(cpu, 64, min(1024, device.maxWorkGroupSize))" }
  triad:
    let: { width: "if(cpu, 16, 2)", group: "min(512, device.maxWorkGroupSize)" }
  dot:
    let: { depth: 4 }
  image:
    let: { side: "if(cpu, 1Ki, 4Ki)" }
  fp64:
    let: { width: "if(cpu, 8, 1)" }
  fp16:
    let: { width: "if(cpu, 16, 2)", loops: 15 }
  mixed:
    let: { width: "if(cpu, 16, 2)", loops: "if(device.computeCapability > 0, 3, 15)" }
  int8-dot:
    let: { width: 1 }
  matrix-fp64:
    let: { form: "if(device.computeCapability == 9, 'wide', 'mma')" }
  upload: *transfer
  map-upload: *transfer
  pinned-upload: &pinned { <<: *transfer, let: { memory: "'pinned'" } }
  download: *transfer
  map-download: *transfer
  pinned-download: *pinned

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
