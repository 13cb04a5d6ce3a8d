x-twice: &twice { kernel: twice, args: { src: arena, from: 4 * first, dst: arena, to: 4 * (first + n + 100) }, global: n }
x-arena: &arena
  arena: { type: float, length: first + 2 * n + 300 }
  x: { view: arena, at: first, type: float, length: n, fill: random, access: read }
  y: { view: arena, at: first + n + 100, type: float, length: n }

defaults:
  source: views.cl
  iterations: 2
  parameters: { wrong: [0, 1] }
  let: { n: 1000, first: 65 }
  validate: y[i] == 2 * x[i]

benchmarks:
  a kernel reaches views through their arena, at any element and of any size:
    parameters: { wrong: [0, 1, 2, 3, 4, 5], n: [1000, 1100k], first: [0, 65] }
    where: n == 1000 || wrong < 2
    let: { n: null, first: null }
    buffers: *arena
    run: *twice

  a write between views names its byte:
    description: "invalid: a kernel wrote to `arena` outside its views, at byte 8816"
    parameters: { wrong: 2 }
    buffers: *arena
    run: *twice

  a view that is scratch needs no check:
    parameters: { wrong: 0 }
    buffers:
      arena: { type: uchar, length: 12 * n }
      x: { view: arena, type: float, length: n, fill: normal }
      y: { view: arena, at: 4 * n, type: float, length: n }
      z: { view: arena, at: 8 * n, type: float, length: n, scratch: true }
    run: { kernel: two_outputs, args: [arena, arena, n], global: n }

  views are passed as sub-buffers:
    buffers:
      arena: { type: uchar, length: 64Ki }
      x: { view: arena, at: 4Ki, type: float, length: n, fill: random }
      y: { view: arena, at: 32Ki, type: float, length: n }
    run: { kernel: scale, global: n }

  a misaligned sub-buffer says what the device needs:
    description: "skipped: `x` begins at byte 260 of `arena`, and the device needs a multiple of"
    buffers: *arena
    run: { kernel: scale, global: n }

  setup may write a view that the run only reads:
    buffers:
      <<: *arena
      z: { view: arena, type: float, length: 64, access: read }
    setup: { kernel: twice, args: [arena, 4 * first, arena, 0, 0], global: 64 }
    run: { kernel: twice, args: [arena, 0, arena, 4 * (first + n + 100), wrong], global: 64 }
    let: { n: 64 }
    validate: y[i] == 2 * z[i]

  a write into a view that the run is not given is seen:
    description: "invalid: a kernel wrote to `z`, which the run is not given"
    parameters: { wrong: 0 }
    buffers:
      arena: { type: float, length: 4Ki }
      x: { type: float, length: 1Ki + 1, fill: random }
      y: { view: arena, type: float, length: 1Ki }
      z: { view: arena, at: 1Ki, type: float, length: 1Ki, fill: "2 * x[i]" }
    run: { kernel: scale, global: 1Ki + 1 }
    validate: y == z

  an update in place has its starting contents:
    parameters: { again: [true, false] }
    buffers:
      arena: { type: uchar, length: 8Ki, reset: again }
      counts: { view: arena, at: 12, type: uint, length: n, fill: { random: [0, 1000] } }
    run: { kernel: bump, args: { at: 12 }, global: n }
    validate: counts[i] == old(counts)[i] + 1

  a view of a filled buffer reads its bytes under another type:
    buffers:
      bytes: { type: uchar, length: 4 * n + 8, fill: random }
      words: { view: bytes, at: 8, type: uint, length: n }
    run: { kernel: bump, args: [bytes, 8, wrong], global: n }
    validate:
      - words[i] == uint(old(words)[i] + 1)
      - { for: { k: n }, check: "words[k] == sum(b, 4, bytes[8 + 4 * k + b] << 8 * b)" }

  fills read views, and steps copy and fill them:
    buffers:
      arena: { type: uchar, length: 16Ki }
      x: { view: arena, at: 4, type: float, length: n, fill: random }
      z: { view: arena, at: 4100, type: float, length: n, fill: "2 * x[i]" }
      y: { view: arena, at: 8196, type: float, length: n }
      sevens: { view: arena, at: 12292, type: float, length: 16 }
      back: { type: float, length: n, memory: host }
      tail: { type: float, length: 4, memory: host }
    run: [{ copy: z, to: y }, { fill: sevens, with: 7 + wrong }]
    after: [{ copy: y, to: back, via: map }, { copy: y, from: n - 4, size: 4, to: tail }]
    validate: ["back[i] == 2 * x[i]", "tail[i] == 2 * x[n - 4 + i]", "sevens[i] == 7"]

  an image over a view is read:
    buffers:
      arena: { type: uchar, length: 64Ki }
      x: { view: arena, at: 4Ki, type: float, length: n, fill: random }
      pixels: { view: x, type: float4, image: n / 4 }
      y: { view: arena, at: 32Ki, type: float, length: n }
    run: { kernel: from_pixels, global: n / 4 }

  an image over a buffer is written:
    buffers:
      x: { type: float, length: n, fill: random }
      y: { type: float, length: n }
      pixels: { view: y, type: float4, image: n / 4 }
    run: { kernel: to_pixels, global: n / 4 }

  an image over a buffer may have the fill:
    buffers:
      raw: { type: uchar, length: 4 * n }
      x: { view: raw, type: float4, image: n / 4, fill: random }
      y: { type: float, length: n }
    run: { kernel: from_pixels, args: { pixels: x }, global: n / 4 }

  a plain buffer is no image:
    description: "error: give it a view with one size"
    buffers: { x: { type: float, length: n, fill: random }, y: { type: float, length: n } }
    run: { kernel: from_pixels, args: { pixels: x }, global: n / 4 }
