defaults:
  source: steps.cl
  iterations: 2
  warmup: 0
  buffers:
    a: { type: int, length: 4, fill: i }
    b: { type: int, length: 4 }

benchmarks:
  copies go between all kinds of memory:
    parameters:
      from: &memories [device, shared, host, pinned]
      to: *memories
      via: [enqueue, map]
    timer: host
    buffers:
      a: { type: int4, length: 5, fill: random, memory: $from }
      b: { type: int, length: 20, memory: $to }
    run: { copy: a, to: b, via: $via }
    validate: b == old(a)

  kernels reach shared memory:
    parameters: { wrong: [0, 1] }
    buffers:
      a: { type: int, length: 4, fill: i, memory: shared, access: read }
      b: { type: int, length: 4, memory: shared, access: write }
    run: { kernel: twice, global: 4 }
    validate: b[i] == 2 * i

  a fill on the device is a constant:
    parameters: { T: [char, half3, float, ulong16] }
    buffers:
      a: { type: $T, length: 3 }
    run: { fill: a, with: 2 + 3 }
    validate: a[i] == 5

  a fill of host memory is any expression:
    parameters: { memory: [host, pinned] }
    timer: host
    buffers:
      b: { type: int, length: 4, memory: $memory, fill: 0 }
    run:
      for: { pass: 3 }
      do:
        - { kernel: add, args: [a, 1], global: 4 }
        - { fill: b, with: "b[i] + a[i] * pass" }
    validate: b[i] == (i + 2) + 2 * (i + 3)

  allocate leaves nothing of the contents:
    parameters: { wrong: [0, 1], memory: [device, host, pinned] }
    timer: host
    buffers:
      c: { type: int, length: 4, fill: i, memory: $memory }
    run:
      - allocate: [b, c]
      - { copy: a, to: c, when: wrong == 0 }
      - { copy: c, to: b }
    validate: b[i] == i

  loops take counts, lists and ranges, which may be empty:
    let: { n: 2 }
    run:
      - { for: { digit: n }, do: &append { kernel: append, global: 1 } }
      - { for: { digit: [7, n + 1] }, do: *append }
      - { for: { digit: { from: 4 * n, to: 3, divide: 2 } }, do: *append }
      - { for: { digit: { from: 1, to: 0 } }, do: *append }
      - { for: { digit: [] }, do: *append }
      - for: { x: 3, digit: { from: x, to: 1 } }
        do: [{ <<: *append, when: digit == 1 }]
    validate: a[0] == 1738411

  an expression chooses the buffer:
    run:
      for: { pass: 3 }
      do: { kernel: twice, args: ["if(pass % 2 == 0, a, b)", "if(pass % 2 == 0, b, a)", 0], global: 4 }
    validate: b[i] == 8 * i

  setup makes the starting contents:
    setup: { kernel: add, args: [a, 10], global: 4 }
    run: { kernel: add, args: [a, 1], global: 4 }
    validate: a[i] == i + 11 && old(a)[i] == i + 10

  the buffers of run start anew after the reference:
    parameters: { wrong: [0, 1] }
    buffers:
      expected: { type: int, length: 4 }
    setup: { kernel: add, args: [a, 10], global: 4 }
    reference:
      - { kernel: twice, args: [a, expected, 0], global: 4 }
      - { kernel: clobber, global: 4 }
    run: { kernel: twice, global: 4 }
    validate: [b == expected, "b[i] == 2 * (i + 10)"]

  what the reference leaves in an output does not pass for a result:
    description: "invalid: at 3 of 4 points"
    reference: { kernel: twice, args: [a, b, 0], global: 4 }
    run: { kernel: twice, args: [a, b, 0], global: 1 }
    validate: b[i] == 2 * i

  after runs once, before the checks:
    run: { kernel: add, args: [a, 1], global: 4 }
    after: { kernel: twice, args: [a, b, 0], global: 4 }
    validate: b[i] == 2 * (i + 1)

  a kernel that overwrites a read-only buffer:
    description: "invalid: a kernel changed `a`"
    buffers:
      a: { type: int, length: 4, fill: i, access: read }
    run: { kernel: clobber, global: 4 }
    validate: b[i] == a[i]

  reset restores a buffer before every run:
    warmup: 2
    buffers:
      a: { type: int, length: 1, fill: 5, reset: true }
    setup: { fill: a, with: 0 }
    run: { kernel: counted, global: 1 }
    validate: a == [1]

  without reset a buffer keeps its contents:
    parameters: { wrong: 0 }
    warmup: 3
    batch: 5
    iterations: 4
    buffers:
      a: { type: int, length: 1, fill: 0 }
    run: { kernel: counted, global: 1 }
    validate: a == [1]

  a launch has up to three dimensions and an offset:
    buffers:
      a: { type: int, length: 16 }
    run: { kernel: ids, global: [4, 2, 2], local: [2, 1, 1], offset: [1, 2, 3] }
    validate:
      check: a[(z * 2 + y) * 4 + x] == 2321 + x + 10 * y + 100 * z
      for: { x: 4, y: [0, 1], z: { from: 1, to: 0, step: -1 } }

  no local size means the required one:
    buffers:
      a: { type: int, length: 64 }
    run:
      - { kernel: fixed, global: 32 }
      - { kernel: fixed, global: 32, offset: 32, local: 0 }
    validate: a[i] == 4

  local memory is an argument:
    run: { kernel: reverse, args: [a, { local: sizeof(a) }], global: 4, local: 4 }
    validate: a == [3, 2, 1, 0]

  a step has its own code and options, and its defines merge over the benchmark's:
    parameters: { width: 1, flag: true, x: 1.0 }
    defines: { T: int$width, FLAG: $flag, X: $x, Y: 1 }
    run:
      code: |
        #ifdef width
        #error only defines reach the kernel
        #endif
        kernel void put(global T *a) { a[0] = FLAG; a[1] = X / 2 * 10; a[2] = Y; a[3] = Z; }
      defines: { Y: 2 }
      options: -DZ=${width}0
      kernel: put
      global: 1
    validate: a == [1, 5, 2, 10]

  a check gives i a range:
    run: { kernel: add, args: [a, 1], global: 2 }
    validate:
      - { check: "a[i] == i + 1", for: { i: 2 } }
      - { check: "a[i] == i", for: { i: { from: 2, to: 3 } } }

  a buffer that no step uses is not allocated:
    buffers:
      huge: { type: double16, length: 1000G, fill: random }
    run: { copy: a, to: b }
    validate: b == a

  expressions see the device:
    requires:
      - device.name != '' && device.vendor != '' && device.version != '' && device.type != 'other'
      - device.maxAlloc <= device.globalMemory && device.localMemory > 0 && device.cacheSize >= 0
      - device.maxWorkGroupSize > 0 && has('cl_khr_byte_addressable_store') && !has('cl_khr')
    run: { fill: a, with: device.computeUnits }
    validate: a[i] == device.computeUnits && a[i] > 0

  a case that fails requires is skipped:
    description: "skipped: device.computeUnits < 0"
    requires: device.computeUnits < 0
    run: { copy: a, to: b }

  a buffer over the limit is skipped:
    description: "skipped: the device's largest allocation"
    buffers:
      a: { type: char, length: device.maxAlloc + 1 }
    run: { fill: a, with: 0 }

  a work-group over the limit is skipped:
    description: "skipped: over the device's limit"
    let: { n: 2 * device.maxWorkGroupSize }
    run: { kernel: add, args: [a, 1], global: n, local: n }

  local memory over the limit is skipped:
    description: "skipped: bytes of local memory"
    run: { kernel: reverse, args: [a, { local: device.localMemory + 1 }], global: 4 }

  a local size that does not divide is skipped:
    description: "skipped: 3 does not divide the global size 4"
    run: { kernel: add, args: [a, 1], global: 4, local: 3 }

  a local size other than the required one is skipped:
    description: "skipped: requires work-groups of 4"
    run: { kernel: fixed, global: 4, local: 2 }

  too few arguments:
    description: "error: takes 2 arguments, but is given 1: `int amount` has none"
    run: { kernel: add, args: [a], global: 4 }

  too many arguments:
    description: "error: its parameters are (global int* a, int amount)"
    run: { kernel: add, args: [a, 1, 2], global: 4 }

  a number for a buffer:
    description: "error: parameter `global int* a` of `add` is given the number 1"
    run: { kernel: add, args: [1, 1], global: 4 }

  a buffer for a number:
    description: "error: parameter `int amount` of `add` is given the buffer `b`"
    run: { kernel: add, args: [a, b], global: 4 }

  a buffer of another type:
    description: "error: parameter `global int* a` of `add` is given `a`, a buffer of float"
    buffers:
      a: { type: float, length: 4 }
    run: { kernel: add, args: [a, 1], global: 4 }

  a number out of range:
    description: "error: parameter `int amount` of `add` is given 2147483648, outside the range"
    run: { kernel: add, args: [a, 2Gi], global: 4 }

  a fraction for an integer:
    description: "error: parameter `int amount` of `add` is given 0.5"
    run: { kernel: add, args: [a, 0.5], global: 4 }

  a buffer for local memory:
    description: "error: write `{ local: bytes }`"
    run: { kernel: reverse, args: [a, b], global: 4 }

  a parameter with nothing of its name:
    description: "error: parameter `int amount` of `add` has no buffer or number of its name"
    run: { kernel: add, global: 4 }

  a kernel that is not there:
    description: "error: did you mean `twice`?"
    run: { kernel: twise, global: 4 }

  a check that reads nothing that implicit arguments use:
    description: "error: reads no buffer that `run` uses"
    run: { kernel: fixed, global: 4 }
    validate: b[i] != 0
