# Which file is built is known only once there is a device.
name: chosen-source
benchmarks:
  mark:
    let: { kind: "if(device.type == 'cpu', 'cpu', 'other')" }
    source: $kind.cl
    parameters: { n: [1, 2] }
    buffers:
      out: { type: int, length: 1 }
    run: { kernel: mark, global: 1 }
    validate: out == [n]
    iterations: 4
