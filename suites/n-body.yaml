# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  One step of gravity among all pairs of bodies, which are structs. A pair counts as the customary 20
  operations. The pull is checked for a seeded sample of the bodies, and the move for all.

benchmarks:
  step:
    source: ../kernels/examples/n-body.cl
    parameters:
      group: [64, 256]
    let:
      n: if(device.type == 'cpu', 2Ki, 128Ki)
      step: 0.1
      softening: 0.01
    structs:
      Body: { at: float3, velocity: float3, mass: float }
      Settings: { n: int, step: float, softening: float }
    buffers:
      bodies:
        type: Body
        length: n
        access: read
        fill: { fields: { at: normal, velocity: { normal: [0, 0.01] }, mass: (1 + i % 3) / n } }
      next: { type: Body, length: n }
    run:
      kernel: advance
      args:
        - bodies
        - next
        - { type: Settings, value: { n: n, step: step, softening: softening } }
        - local: group * sizeof(float4)
      global: n
      local: group
    flops: 20 * n * n
    iterations: { min: 10, time: 0.3s }
    validate:
      - for: { b: n, axis: 3 }
        sample: 128
        let:
          own: 3 * b + axis
          pull: >-
            sum(k, n, bodies.mass[k] * (bodies.at[3 * k + axis] - bodies.at[own])
              * rsqrt(softening + sum(c, 3, (bodies.at[3 * k + c] - bodies.at[3 * b + c]) ** 2)) ** 3)
        check: next.velocity[own] == bodies.velocity[own] + step * pull
        # The kernel adds up to 10⁵ terms in single precision.
        tolerance: { abs: 1e-5 }
      - next.at[i] == bodies.at[i] + step * next.velocity[i]
      - next.mass == bodies.mass
