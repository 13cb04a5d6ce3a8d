defaults:
  iterations: 1
  warmup: 0
  code: |
    kernel void flip(read_only image2d_t a, write_only image2d_t b, int wrong) {
      int x = get_global_id(0), y = get_global_id(1);
      write_imagef(b, (int2)(x, wrong ? y : get_image_height(b) - 1 - y), read_imagef(a, (int2)(x, y)));
    }
    kernel void look(read_only image2d_t a, global float *out, sampler_t sampler, float x) {
      out[0] = read_imagef(a, sampler, (float2)(x, 0.5f)).x;
    }
    kernel void line(read_only image1d_t a, global int *out) { out[0] = read_imagei(a, 2).y; }
    kernel void cube(read_only image3d_t a, global int *out) { out[0] = read_imageui(a, (int4)(1, 2, 3, 0)).w; }
  buffers:
    out: { type: float, length: 1 }

benchmarks:
  images go row by row:
    parameters: { wrong: [0, 1] }
    buffers:
      a: { type: float4, image: [3, 2], fill: i, access: read }
      b: { type: float4, image: [3, 2], access: write }
    run: { kernel: flip, global: [3, 2] }
    validate: b[i] == (i + 12) % 24

  an image has one dimension:
    buffers:
      a: { type: int4, image: [5], fill: -i }
      out: { type: int, length: 1 }
    run: { kernel: line, global: 1 }
    validate: out == [-9]

  an image has three dimensions:
    buffers:
      a: { type: ushort4, image: [2, 3, 4], fill: i }
      out: { type: int, length: 1 }
    run: { kernel: cube, global: 1 }
    validate: out == [95]

  normalized images are UNORM or SNORM:
    parameters: { format: [{ T: uchar4, stored: 51, read: 0.2 }, { T: char4, stored: -127, read: -1 }] }
    buffers:
      a: { type: $T, image: [1, 1], fill: stored, normalized: true }
    run: { kernel: look, args: [a, out, { sampler: {} }, 0.5], global: 1 }
    validate: out == [read]

  samplers address and filter:
    parameters:
      sampler:
        - { unit: false, addressing: none, filter: nearest, x: 1.9, read: 20 }
        - { unit: false, addressing: clamp, filter: nearest, x: 9, read: 0 }
        - { unit: false, addressing: clamp-to-edge, filter: nearest, x: 9, read: 40 }
        - { unit: false, addressing: clamp-to-edge, filter: linear, x: 1, read: 15 }
        - { unit: true, addressing: repeat, filter: nearest, x: 1.3, read: 20 }
        - { unit: true, addressing: mirrored-repeat, filter: nearest, x: 1.3, read: 30 }
    buffers:
      a: { type: float4, image: [4, 1], fill: "10 * (div(i, 4) + 1)" }
    run:
      kernel: look
      args: [a, out, { sampler: { normalized: unit, addressing: $addressing, filter: $filter } }, x]
      global: 1
    validate: out == [read]

  copies go to, between and from images of several pages:
    parameters: { via: [enqueue, map], memory: [host, device], T: [uchar4, half4] }
    timer: host
    buffers:
      first: { type: $T, length: 301 * 101 * 3, fill: random, memory: $memory }
      a: { type: $T, image: [301, 101, 3] }
      b: { type: $T, image: [301, 101, 3] }
      last: { type: $T, length: 301 * 101 * 3, memory: $memory }
    run:
      - { copy: first, to: a, via: $via }
      - { copy: a, to: b, via: $via }
      - { copy: b, to: last, via: $via }
    validate: { check: "b[i] == first[i] && last[i] == first[i]", tolerance: { abs: 0 } }

  an image is filled with a constant, and reset:
    parameters:
      format: [{ T: half4, unit: false }, { T: uint4, unit: false }, { T: uchar4, unit: true }]
    buffers:
      a: { type: $T, image: [3, 2], normalized: unit, fill: i, reset: true }
    run: { fill: a, with: 77 }
    validate: a[i] == 77 && old(a)[i] == i

  an image over the limit is skipped:
    description: "skipped: the device's largest is"
    buffers:
      a: { type: float4, image: [1M, 1] }
    run: { fill: a, with: 0 }

  an image of the wrong dimension:
    description: "error: parameter `image1d_t a` of `line` is given the 2D image `a`"
    buffers:
      a: { type: int4, image: [2, 2] }
    run: { kernel: line, global: 1 }
