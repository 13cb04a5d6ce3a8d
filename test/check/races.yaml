# The tests choose a kernel with `--set name=…`.
benchmarks:
  races:
    source: races.cl
    parameters: { name: hoisted, standard: CL1.2 }
    options: -cl-std=$standard
    buffers:
      total: { type: float, length: 1, fill: 0 }
      out: { type: int, length: 65, fill: 0 }
    run: { kernel: $name, global: 64, local: 16 }
