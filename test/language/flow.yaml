defaults:
  source: flow.cl
  iterations: 2
  warmup: 0
  buffers:
    a: { type: int, length: 4, fill: 2 * i, reset: true }
    b: { type: int, length: 4 }
    c: { type: int, length: 4 }
    changed: { type: int, length: 1 }

x-steps:
  - &turn
    - { fill: changed, with: 0 }
    - { kernel: lower, global: 4 }
  - &settle { for: { turn: 1000 }, until: "changed[0] == 0", do: *turn }

benchmarks:
  a loop ends after the first turn at whose end its condition holds:
    parameters: { timer: [device, host] }
    timer: $timer
    run:
      for: { turn: 100 }
      until: changed[0] == 0
      do:
        - { fill: changed, with: 0 }
        - { kernel: lower, global: 4 }
        - { kernel: note, global: 4 }
    validate: ["a[i] == 0", "b[i] == 6"]
    items: 4 * turns
    metrics:
      turns taken: { value: "turns('turn')" }

  loops and the steps in them are timed by name:
    run:
      - { <<: *settle, name: settle }
      - for: { x: 3, y: 3 }
        until: x == 1 && b[0] >= y + 1
        do: [{ kernel: note, args: [b, 2 * y], global: 4, name: inner }]
    validate: ["a[i] == 0", "b[i] == 2"]
    metrics:
      all: { value: turns }

  a loop that runs out of turns:
    description: "invalid: `changed[0] == 0` is still false after the last of 6 iterations"
    run: { <<: *settle, for: { turn: 6 } }
    validate: a[i] == 0

  a loop whose later runs would find their work done:
    buffers:
      a: { type: int, length: 4, fill: 2 * i }
    run: *settle
    validate: a[i] == 0

  a loop whose later runs would never end:
    buffers:
      a: { type: int, length: 4, fill: 0 }
    run: { for: { turn: 9 }, until: "a[0] == 3", do: { kernel: add, args: [a, 1], global: 4 } }
    validate: a[i] == 3

  a condition reads any memory, in any stage:
    parameters: { memory: [device, shared, host, pinned], T: [int, uint4] }
    buffers:
      seen: { type: $T, length: 16 / sizeof(T), memory: $memory }
    setup:
      for: { turn: 20 }
      until: max(seen) == 2
      do: [{ kernel: lower, global: 4 }, { copy: a, to: seen }]
    run: { copy: a, to: b }
    validate: b == [0, 0, 0, 2]

  lanes see what came before them, and what follows sees them all:
    parameters: { timer: [device, host], batch: [1, 3] }
    timer: $timer
    batch: batch
    buffers:
      a: { type: int, length: 256Ki }
      b: { type: int, length: 256Ki }
      c: { type: int, length: 256Ki }
      d: { type: int, length: 256Ki, memory: pinned }
    run:
      - { fill: a, with: 5 }
      - together:
          - { copy: a, to: d }
          - [{ kernel: twice, global: 256Ki }, { for: { k: 9 }, do: { kernel: add, args: [b, k], global: 256Ki } }]
          - { fill: c, with: 0, when: false }
      - { kernel: twice, args: [b, c], global: 256Ki }
    validate: ["c[i] == 92", "d[i] == 5"]

  lanes and their steps are timed by name:
    run:
      - { fill: c, with: 0 }
      - name: both
        together:
          - { kernel: twice, global: 4, name: left }
          - { kernel: twice, args: [a, c], global: 4, name: right }
      - { kernel: add, args: [c, 1], global: 4 }
    validate: ["b[i] == 4 * i", "c[i] == 4 * i + 1"]

  lanes stand in a loop that ends by its data:
    run:
      for: { turn: 20 }
      until: changed[0] == 0
      do: { together: [*turn, { kernel: note, global: 4, name: note }] }
    validate: ["a[i] == 0", "b[i] == 6"]

  lanes may not race:
    description: "error: this step writes `a`, which another lane reads"
    run:
      together:
        - { kernel: twice_unsaid, global: 4 }
        - { copy: a, to: c }

  parts go between all kinds of memory:
    parameters:
      from: &memories [device, host, pinned]
      to: *memories
      via: [enqueue, map]
    timer: host
    buffers:
      a: { type: int, shape: [5, 4, 3], fill: i, memory: $from }
      b: { type: int, shape: [4, 3, 4], fill: -1, memory: $to }
      c: { type: int2, length: 8, fill: -1, memory: $to }
    run:
      - { copy: a, from: [1, 2, 1], to: b, at: [2, 0, 2], size: [2, 2, 2], via: $via }
      - { copy: a, from: 7, to: c, at: 1, size: 4, via: $via }
      - { copy: a, from: [3, 1], to: c, at: 4, size: [2, 3], via: $via }
    validate:
      - check: b[(z * 3 + y) * 4 + x] == if(x >= 2 && y < 2 && z >= 2, ((z - 1) * 4 + y + 2) * 5 + x - 1, -1)
        for: { z: depth(b), y: height(b), x: width(b) }
      - c == [-1, -1, 7, 8, 9, 10, -1, -1, 8, 9, 13, 14, 18, 19, -1, -1]

  parts go into, between and out of images:
    parameters: { memory: [device, host], via: [enqueue, map] }
    timer: host
    buffers:
      a: { type: float, length: 32, fill: i, memory: $memory }
      p: { type: float4, image: [5, 4], fill: -1 }
      q: { type: float4, image: [3, 3, 2], fill: -2 }
      b: { type: float4, length: 5, fill: -3, memory: $memory }
    run:
      - { copy: a, from: 8, to: p, at: [2, 1], size: [12, 2], via: $via }
      - { copy: p, from: [3, 1], to: q, at: [1, 0, 1], size: [2, 3], via: $via }
      - { copy: q, from: [1, 1, 1], to: b, at: 1, size: [2, 2], via: $via }
    validate:
      - b[i] == if(i < 4, -3, if(i < 12, 20 + i, -1))

  an image takes a rectangle of the host's rows:
    buffers:
      a: { type: uint, shape: [5, 4], fill: i, memory: host }
      p: { type: uint, image: [2, 2] }
    run: { copy: a, from: [3, 1], to: p }
    validate: p == [8, 9, 13, 14]

  a part moves within its buffer:
    buffers:
      a: { type: int, shape: [4, 2], fill: i }
    run: { copy: a, from: [0, 0], to: a, at: [2, 0], size: [2, 2] }
    validate: a == [0, 1, 0, 1, 4, 5, 4, 5]

  a named check gives its errors to a metric:
    buffers:
      f: { type: float, length: 2 }
    run: { fill: f, with: 1 }
    validate:
      - f[0] == 1
      - { name: near, check: "f == [1.75, 2]", tolerance: { rel: 0.6 } }
    metrics:
      worst: { value: "max_error('near')", better: lower }
      norm: { value: "error_norm('near')" }
