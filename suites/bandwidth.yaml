# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  Sustained bandwidth of global memory, on random data far larger than the caches. Bytes read and
  bytes written each count once. Every element is checked.

defaults:
  source: ../kernels/bandwidth.cl
  parameters:
    width: [2, 4, 16]
    group: [256, 1024]
  where:
    # The widest vectors are for CPUs, where the size of a group matters little.
    - width < 16 || group == 256
  let:
    # How many arrays share the working set, at least.
    arrays: 2
    # Bytes of each array. A GPU needs gigabytes to reach its stride; a CPU is past its caches sooner.
    wanted: if(device.type == 'cpu', max(192Mi, 4 * device.cacheSize), 2Gi) / arrays
    size: div(min(wanted, device.maxAlloc, div(device.globalMemory, 4)), 4Mi) * 4Mi
    n: size / 4
    depth: 1
    block: width * group * depth
  defines: { WIDTH: $width, GROUP: $group, DEPTH: $depth }
  buffers:
    a: { type: float, length: n, access: write }
    b: { type: float, length: n, fill: random, access: read }
    c: { type: float, length: n, fill: random, access: read }
  iterations: { min: 10, time: 0.1s }

benchmarks:
  read:
    description: Sums 32-bit words. The check is exact, so one word left unread fails it.
    source: ../kernels/$file.cl
    parameters:
      group: [1, 256, 1024]
    # A CPU reads fastest where each work-item follows long streams of its own.
    where: if(group == 1, width == 16, width < 16 || group == 256)
    requires: group > 1 || device.type == 'cpu'
    let:
      arrays: 1
      file: if(group == 1, 'streams', 'bandwidth')
      depth: if(group == 1, min(16Ki, div(n, width)), 16)
    buffers:
      words: { type: uint, length: n, fill: random, access: read }
      sums: { type: uint, length: n / block, access: write }
    run: { kernel: read, args: [words, sums], global: n / width / depth }
    bytes: sizeof(words)
    validate:
      - sums[i] == uint(sum(k, block, words[i * block + k]))

  write:
    description: Stores a hash of each word's index.
    let: { arrays: 1, depth: 2 }
    buffers:
      hashes: { type: uint, length: n, access: write }
    run: { kernel: write, args: [hashes], global: n / width / depth }
    bytes: sizeof(hashes)
    validate:
      - hashes[i] == xor(uint(i * 2654435761), uint(i * 2654435761) >> 15)

  copy:
    description: a = b
    run: { kernel: copy, args: [a, b], global: n / width / depth }
    bytes: 2 * sizeof(a)
    validate:
      - { check: a == b, tolerance: { abs: 0 } }

  scale:
    description: a = 3 b
    run: { kernel: scale, args: [a, b, 3], global: n / width / depth }
    bytes: 2 * sizeof(a)
    validate:
      - a[i] == 3 * b[i]

  add:
    description: a = b + c
    run: { kernel: add, args: [a, b, c], global: n / width / depth }
    bytes: 3 * sizeof(a)
    validate:
      - a[i] == b[i] + c[i]

  triad:
    description: a = b + 3 c
    run: { kernel: triad, args: [a, b, c, 3], global: n / width / depth }
    bytes: 3 * sizeof(a)
    validate:
      - a[i] == b[i] + 3 * c[i]

  dot:
    description: The dot product of b and c, as one part for each work-group.
    let: { depth: 8 }
    buffers:
      parts: { type: float, length: n / block, access: write }
    run: { kernel: dot_parts, args: [b, c, parts], global: n / width / depth }
    bytes: 2 * sizeof(b)
    validate:
      - parts[i] == sum(k, block, b[i * block + k] * c[i * block + k])
