# yaml-language-server: $schema=../schemas/suite.schema.json
description: A copy of 2048 × 2048 RGBA floats, through a buffer and through a 2D image. Best of 20.

defaults:
  source: ../kernels/image-vs-buffer.cl
  let:
    side: 2048
  buffers:
    pixels: { type: float4, length: side * side, memory: host, fill: random }
    result: { type: float4, length: side * side, memory: host }
  iterations: 20
  statistic: min

x-kernels:
  - &through-buffer { name: kernel, kernel: copy_buffer, args: [in, out], global: [side, side] }
  - &through-image
    name: kernel
    kernel: copy_image
    args: [in, out, { sampler: { normalized: false, addressing: clamp-to-edge, filter: nearest } }]
    global: [side, side]

x-round-trip: &round-trip
  description: Allocation, upload, kernel and download together. The picture's bytes count once.
  timer: host
  bytes: sizeof(pixels)
  validate:
    - { check: result == pixels, tolerance: { abs: 0 } }

x-kernel-only: &kernel-only
  description: The kernel alone. Each byte is read and written, and counts twice.
  bytes: 2 * sizeof(in)
  validate:
    - { check: out == in, tolerance: { abs: 0 } }

benchmarks:
  buffer:
    <<: *round-trip
    buffers:
      in: { type: float4, length: side * side, access: read }
      out: { type: float4, length: side * side, access: write }
    run:
      - { name: allocate, allocate: [in, out] }
      - { name: upload, copy: pixels, to: in }
      - *through-buffer
      - { name: download, copy: out, to: result }

  image:
    <<: *round-trip
    buffers:
      in: { type: float4, image: [side, side], access: read }
      out: { type: float4, image: [side, side], access: write }
    run:
      - { name: allocate, allocate: [in, out] }
      - { name: upload, copy: pixels, to: in }
      - *through-image
      - { name: download, copy: out, to: result }

  buffer-kernel:
    <<: *kernel-only
    buffers:
      in: { type: float4, length: side * side, fill: random, access: read }
      out: { type: float4, length: side * side, access: write }
    run: *through-buffer

  image-kernel:
    <<: *kernel-only
    buffers:
      in: { type: float4, image: [side, side], fill: random, access: read }
      out: { type: float4, image: [side, side], access: write }
    run: *through-image
