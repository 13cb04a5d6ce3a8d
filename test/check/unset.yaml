# The tests choose a kernel with `--set name=…`.
benchmarks:
  unset:
    source: unset.cl
    parameters: { name: padding }
    structs:
      Padded: { tag: char, value: float }
    buffers:
      in: { type: float, length: 64, fill: { random: [1, 2] }, access: read }
      out: { type: float, length: 64 }
      records: { type: Padded, length: 64 }
      points: { type: float3, length: 64 }
      spare: { type: float4, length: 64, scratch: true }
      zeros: { type: int, length: 512, fill: 0 }
      upper: { type: int, view: zeros, at: 256, length: 256 }
      ones: { type: float, image: [16, 4], fill: 1, access: read }
    run: { kernel: $name, global: 64, local: 16 }
    validate: out == in
