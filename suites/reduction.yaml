# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  The sum of random words, in as many passes as it takes. The time runs from the first launch to the last,
  and only the input counts as bytes. The sum is checked exactly.

benchmarks:
  sum:
    source: ../kernels/reduction.cl
    parameters:
      group: [64, 256, 1024]
      depth: [4, 16]
    let:
      n: 100M
      shrink: group * depth
      passes: sum(k, 32, if(shrink ** k < n, 1, 0))
    defines: { DEPTH: $depth }
    buffers:
      values: { type: uint, length: n, fill: random, access: read }
      # The passes take turns with these two.
      even: { type: uint, length: "ceil_div(n, shrink)" }
      odd: { type: uint, length: "ceil_div(n, shrink)" }
      total: { type: uint, length: 1 }
    run:
      for: { pass: passes }
      do:
        kernel: reduce
        args:
          - if(pass == 0, values, if(pass % 2 == 1, even, odd))
          - if(pass == passes - 1, total, if(pass % 2 == 0, even, odd))
          - ceil_div(n, shrink ** pass)
          - local: group * sizeof(uint)
        global: ceil_div(n, shrink ** (pass + 1)) * group
        local: group
    bytes: sizeof(values)
    iterations: { min: 10, time: 0.3s }
    validate:
      - total[0] == uint(sum(values))
