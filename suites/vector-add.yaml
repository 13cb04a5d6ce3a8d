# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  102,400,000 additions in groups of 32, timed on the host through the final read. `--dump DIR` saves
  the sums.

defaults:
  source: ../kernels/vector-add.cl
  let:
    n: 102400000
  timer: host
  flops: n
  iterations: 10
  validate:
    - result[i] == a[i] + b[i]

benchmarks:
  wrapped:
    description: >-
      Four additions an item, wrapped into arrays of 16,384 elements. This measures cache, not memory. Every
      lap stores the same sums, so the check vouches for the values but not for the number of laps.
    let:
      length: 16Ki
    buffers:
      a: { type: float, length: length, fill: i, access: read }
      b: { type: float, length: length, fill: 3 * i, access: read }
      c: { type: float, length: length, access: write }
      result: { type: float, length: length, memory: host }
    run:
      - { name: kernel, kernel: add_wrapped, global: n / 4, local: 32 }
      - { name: read, copy: c, to: result }
    expect: race

  scalar:
    description: One addition an item, on random arrays of full length. The read is most of a GPU's time.
    buffers:
      a: { type: float, length: n, fill: random, access: read }
      b: { type: float, length: n, fill: random, access: read }
      c: { type: float, length: n, access: write }
      result: { type: float, length: n, memory: host }
    run:
      - { name: kernel, kernel: add_scalar, global: n, local: 32 }
      - { name: read, copy: c, to: result }
