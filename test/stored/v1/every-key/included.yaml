benchmarks:
  inline:
    code: |
      kernel void mark(global int *out) { *out = MARK; }
    let: { MARK: 7 }
    defines: [MARK]
    buffers:
      out: { type: int, length: 1 }
    run: { kernel: mark, global: 1 }
    validate: out == [7]
    iterations: 1
