# Every key, kind and named value of the suite format, as the first release has them.
version: 1
name: every-key
description: Each key of the format, at least once.
include: [included.yaml]

x-result: &result { type: int, length: n }

defaults:
  source: [first.cl, second.cl]
  options: -cl-mad-enable
  defines: { GAIN: 2, GONE: 1 }
  parameters: { n: 8 }
  let: { half_n: n / 2 }
  buffers:
    a: { type: int, length: n, fill: i }
    b: *result
  metrics:
    dropped: { value: 1 }
  iterations: 2
  warmup: 0

benchmarks:
  parameters:
    description: Each form of a parameter.
    parameters:
      n: 1Ki
      T: [int, float]
      up: { from: 0, to: 10, step: 4 }
      grown: { from: 1, to: 20, times: 4 }
      shrunk: { from: 20, to: 3, divide: 2 }
      size: [{ w: 64, h: 48 }, { w: 128, h: 96 }]
      flag: true
      share: 1.0
    where:
      - up + grown == shrunk
      - w == 64 || T == float
    requires: [device.computeUnits > 0, up > 0]
    buffers:
      a: { type: "${T}4", length: 2, fill: up }
      b: { type: "${T}4", length: 2 }
    run: { copy: a, to: b }
    validate: b == a

  device facts:
    let:
      room: min(device.maxAlloc, device.globalMemory, device.localMemory, device.maxWorkGroupSize)
      named: device.name != 'none' && device.vendor != 'none' && device.version != 'none'
    requires: [named, room > 0, device.cacheSize >= 0, device.type != 'none', "!has('cl_none')"]
    run: { copy: a, to: b, via: enqueue }
    validate: b == a

  types:
    parameters:
      T: [char, uchar2, short3, ushort4, int8, uint16, long, ulong1, half, float, double]
    buffers:
      a: { type: $T, length: n, fill: random }
      b: { type: $T, length: n }
    run: { copy: a, to: b }
    validate: { check: b == a, tolerance: { abs: 0 } }

  fills:
    parameters: { which: { from: 0, to: 4 } }
    buffers:
      listed: { type: int, length: n, fill: [1, 2, 3] }
      derived: { type: int, length: n, fill: "2 * i + listed[i]" }
      ranged: { type: int, length: n, fill: { random: [-1, 1] } }
      numpy: { type: int, fill: { file: data.npy } }
      raw: { type: int, fill: { file: data.bin } }
    run:
      - { copy: listed, to: b, when: which == 0 }
      - { copy: derived, to: b, when: which == 1 }
      - { copy: ranged, to: b, when: which == 2 }
      - { copy: numpy, to: b, when: which == 3 }
      - { copy: raw, to: b, when: which == 4 }
    validate:
      - which != 0 || b[i] == i % 3 + 1
      - which != 1 || b[i] == 2 * i + i % 3 + 1
      - which != 2 || b[i] == -1 || b[i] == 0
      - which != 3 || b[i] == 10 * i
      - which != 4 || b[i] == -i

  memory:
    parameters: { place: [device, shared, host, pinned] }
    buffers:
      a: { type: int, length: n, memory: $place }
      c: { type: int, length: n, memory: host }
    timer: host
    statistic: mean
    run:
      - { allocate: [a, b], name: allocate }
      - { fill: a, with: 7 }
      - { copy: a, to: b, name: across }
      - { copy: b, to: c, via: map }
    validate: c[i] == 7
    expect: [zero-copy, patterned, cache, launch-floor, timer-resolution]
    metrics:
      dropped: null
      across: { value: "100 * elapsed('across') / time", unit: "%", better: lower }
      calls: { value: "elapsed('enqueue') + elapsed('wait') + elapsed('host')", unit: s }

  phases:
    buffers:
      a: { type: int, length: n, fill: i, access: read-write, reset: true }
      c: *result
    setup: { kernel: scale, args: [a], global: n, local: 1 }
    reference:
      - { copy: a, to: b }
      - for: { turn: 2 }
        do: { kernel: scale, args: [b], global: n, local: 1 }
    run:
      for: { turn: [3, 5], start: { from: 0, to: half_n, step: half_n } }
      do:
        - { kernel: scale, global: half_n, local: 1, offset: start }
      name: turns
      when: n > 0
    after: { copy: a, to: c }
    validate:
      - c == b
      - a[i] == 4 * old(a)[i]
      - sum(c) == 8 * sum(k, n, k)
      - { check: "c[r * 4 + k] == 32 * r + 8 * k", for: { r: 2, k: 4 }, sample: 3 }
    cache: cold
    statistic: min
    timeout: 2m

  arguments:
    defines: { GONE: null }
    buffers:
      a: { type: int, length: n, fill: i, access: read }
      out: { <<: *result, type: float, access: write }
    run:
      kernel: mix_in
      code: |
        #include "gain.h"
        #ifdef GONE
        #error null deletes an entry
        #endif
        kernel void mix_in(global float *out, global const int *a, int k, float4 v, local int *room) {
          room[0] = a[get_global_id(0)];
          out[get_global_id(0)] = TIMES_GAIN(room[0]) + k + v.w + n + EXTRA;
        }
      defines: [n]
      options: -DEXTRA=1
      args: [out, "if(n > 0, a, b)", 2 * n, { type: float4, value: [1, 2, 3, 0.5] }, { local: 4 }]
      global: [n, 1, 1]
      local: [1, 1, 1]
      offset: [0, 0, 0]
    validate:
      check: out[i] == 2 * i + 25.5
      tolerance: { abs: 1e-6, rel: 1e-6, ulp: 2 }
    iterations: { min: 2, max: 3, time: 10ms, precision: 5% }
    batch: 2
    timer: device
    statistic: median
    cache: warm
    expect: race
    bytes: sizeof(a) + sizeof(out)
    flops: 3 * n
    ops: 2 * n
    items: count(out)
    metrics:
      pace: { value: n / time, unit: cells/s, better: higher }

  images:
    parameters:
      sampler:
        - { unit: false, addressing: none, filter: nearest, x: 1.9, read: 0.4 }
        - { unit: false, addressing: clamp, filter: nearest, x: 9, read: 0 }
        - { unit: false, addressing: clamp-to-edge, filter: linear, x: 1, read: 0.3 }
        - { unit: true, addressing: repeat, filter: nearest, x: 1.3, read: 0.4 }
        - { unit: true, addressing: mirrored-repeat, filter: nearest, x: 1.3, read: 0.6 }
    buffers:
      picture: { type: uchar4, image: [4, 1], normalized: true, fill: "51 * (div(i, 4) + 1)" }
      out: { type: float, length: 1 }
    run:
      kernel: look
      source: second.cl
      args: [picture, out, { sampler: { normalized: unit, addressing: $addressing, filter: $filter } }, x]
      global: 1
    validate: { check: "out == [read]", tolerance: { abs: 0.01 } }
