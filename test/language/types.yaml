defaults:
  source: types.cl
  iterations: 1
  warmup: 0
  parameters: { wrong: [0, 1] }

benchmarks:
  every integer type and width:
    parameters:
      T: [char, uchar, short, ushort, int, uint, long, ulong]
      width: &widths [1, 2, 3, 4, 8, 16]
    let: { n: 5 }
    buffers:
      a: { type: $T$width, length: n, fill: i }
      b: { type: $T$width, length: n }
    run: { kernel: copy_$T, global: 1 }
    validate:
      - b[i] == i + i % width
      - count(b) == n * width && sizeof(b) == n * if(width == 3, 4, width) * sizeof(T) && b[0] == 0

  every float type and width:
    parameters: { T: [half, float, double], width: *widths }
    let: { n: 5 }
    buffers:
      a: { type: $T$width, length: n, fill: random }
      b: { type: $T$width, length: n }
    run: { kernel: copy_$T, global: 1 }
    validate: b[i] == a[i] + i % width

  buffers of several pages:
    parameters: { T: [uchar, long, half, float], width: [1, 3] }
    let: { n: "div(600k, width) + 1" }
    buffers:
      seed: { type: uint, length: n * width, fill: random }
      a: { type: $T$width, length: n, fill: "seed[count(seed) - 1 - i] % 50" }
      b: { type: $T$width, length: n }
    run: { kernel: copy_$T, global: 128, local: 1 }
    validate: b[i] == seed[count(seed) - 1 - i] % 50 + i % width

  a buffer large enough to be read in place:
    let: { n: 1Mi + 1, width: 1 }
    buffers:
      a: { type: int, length: n, fill: [3, 1, 4, 1, 5, 9, 2] }
      b: { type: int, length: n }
    run: { kernel: copy_int, global: 128, local: 1 }
    validate: b[i] == [3, 1, 4, 1, 5, 9, 2][i % 7] && a[i] == b[i]

  the padding of a 3-vector is not counted:
    buffers:
      a: { type: float3, fill: [1, 2, 3, 4, 5, 6] }
      b: { type: float3, length: 2 }
    run: { kernel: rotate3, global: 2 }
    validate: b == [2, 3, 1, 5, 6, 4]

  64-bit integers are exact:
    let: { add: 18446744073709551557 }
    buffers:
      a: { type: ulong, length: 8, fill: random }
    run: { kernel: square, global: 8 }
    validate: a[i] == ulong(old(a)[i] ** 2 + add)

  numbers take the declared type, and vectors and typedefs say theirs:
    parameters: { wrong: 0 }
    buffers:
      out: { type: double, length: 9 }
    run:
      kernel: scalars
      args:
        - out
        - -128
        - 18446744073709551615
        - 0.1
        - 0.1
        - { type: int4, value: [1, 2, 3, 8 / 2] }
        - { type: float3, value: 7 }
        - { type: float, value: 2.5 }
      global: 1
    validate:
      - check: out == [-128, 615, float(0.1), 0.1, 1, 4, 7, 7, 2.5]
        tolerance: { abs: 0 }

  large random buffers are drawn on the device as on the host:
    parameters:
      wrong: 0
      T: [char, uchar, short, ushort, int, uint, long, ulong, half, float, double]
    timer: host
    buffers:
      a: { type: $T, length: 4Mi / sizeof(T) + 3, fill: random }
      b: { type: $T, length: count(a) }
    run: { copy: a, to: b }
    # The host fills `old(a)` anew.
    validate: { check: b == old(a), tolerance: { abs: 0 } }

  floats start as NaN:
    parameters: { wrong: 0, T: [half, float, double3], memory: [device, shared, host, pinned] }
    timer: host
    buffers:
      a: { type: $T, length: 3, memory: $memory }
      b: { type: $T, length: 3, fill: 0 }
    run: { copy: a, to: b }
    validate: isnan(b[i])

  integers start with a pattern of their own:
    parameters: { wrong: 0, T: [char, uint, long] }
    buffers:
      a: { type: $T, length: 3 }
      b: { type: $T, length: 3 }
    run: { copy: a, to: b }
    validate: b[i] != old(b)[i] && b[i] != 0 && b[i] != -1 && b[i] == old(a)[i]

  random values keep to their range:
    parameters:
      wrong: 0
      range:
        - { T: half, low: -2, high: 2 }
        - { T: float, low: 1, high: 1.000001 }
        - { T: double, low: -1e300, high: 1e300 }
        - { T: char, low: -3, high: 3 }
        - { T: uint, low: 1Gi, high: 4294967296 }
        - { T: ulong, low: 18446744073709551613, high: 18446744073709551616 }
    buffers:
      a: { type: $T, length: 5000, fill: { random: [low, high] } }
      b: { type: $T, length: 5000 }
    run: { copy: a, to: b }
    validate:
      - b[i] >= low && b[i] < high
      - max(b) - min(b) > (high - low) / 2

  a plain number serves for a typedef:
    let: { r: 1.5, h: 40000 }
    buffers: &one { out: { type: float, length: 1 } }
    run: { kernel: aliased, global: 1 }
    validate: out[0] == 80001.5 + wrong

  a number must fit what its typedef stands for:
    description: "error: outside the range of `ushort`"
    buffers: *one
    run: { kernel: aliased, global: 1, args: [out, 1, -1] }

  and a fraction is not blamed on the typedef:
    description: "error: hint: give a number that `ushort` can hold"
    buffers: *one
    run: { kernel: aliased, global: 1, args: [out, 1, 1.5] }

  a value must have the size of its typedef:
    description: "error: `real` has 4 bytes, not 8"
    buffers: *one
    run: { kernel: aliased, global: 1, args: [out, { type: double, value: 1 }, 1] }

  a value must have the size of its struct:
    description: "error: `affine` has 8 bytes, not 4"
    buffers: *one
    run: { kernel: packed, global: 1, args: [out, { type: float, value: 1 }] }

  a plain number for a struct:
    description: "error: say what `affine` stands for"
    buffers: *one
    run: { kernel: packed, global: 1, args: [out, 1] }

  a value of a struct's size serves for it:
    buffers: *one
    run: { kernel: packed, global: 1, args: [out, { type: float2, value: [2.5, 0] }] }
    validate: out[0] == 2.5 + wrong
