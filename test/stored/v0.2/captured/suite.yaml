# Each benchmark is checked against what the program's own kernels computed.
# To tune a kernel, list more values under its `parameters`. `bench inject` runs the program with your edits.
name: captured

benchmarks:
  grow:
    description: Launches 1, 2 of the kernel, on pthread-skylake-avx512-Intel(R) Xeon(R) Processor @ 2.60GHz.
    source: grow.cl
    parameters:
      launch: [1, 2]
      STEP: 2
      group: 0 # the driver chooses
    weight: if(launch == 1, 1, 0) + if(launch == 2, 2, 0)
    defines: [STEP]
    let:
      x_file: if(launch == 2, 'data/grow.x.npy', 'data/grow.x-2.npy')
      x_expected_file: if(launch == 2, 'data/grow.x.expected.npy', 'data/grow.x.npy')
    buffers:
      x: { type: float, length: 32, fill: { file: $x_file }, reset: true }
      x_expected: { type: float, length: 32, fill: { file: $x_expected_file }, memory: host }
    run:
      kernel: grow
      args: [x]
      global: 32
      local: group
    validate:
      - check: x[i] == x_expected[i]
        tolerance: { rel: 1e-5, abs: "if(launch == 2, 1e-4, 8e-5)" }
