# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  What a misaligned address costs, and the time of one dependent load from local, constant and image memory.
  `latency` has that of global memory.

defaults:
  source: ../kernels/access.cl
  iterations: { min: 10, time: 0.2s }

x-chase: &chase
  # Few links, so that they stay in the nearest cache and are soon copied to local memory. An odd count of hops ends at no lap's end.
  let: { links: 64, hops: 32Ki + 1 }
  buffers:
    chain: { type: uint, length: links, fill: (5 * i + 3) % links, access: read }
    position: &position { type: uint, fill: [0] }
  metrics:
    latency: { value: time / hops * 1e9, unit: ns, better: lower }
  validate:
    - position[0] == fold(k, hops, at, old(position)[0], chain[at])

benchmarks:
  misaligned:
    description: A copy that reads so many words past an aligned address.
    parameters:
      shift: [0, 1, 2, 4, 8, 16]
    baseline: { shift: 0 }
    let:
      wanted: if(device.type == 'cpu', max(96Mi, 2 * device.cacheSize), 1Gi)
      size: div(min(wanted, device.maxAlloc / 2, device.globalMemory / 4), 4Mi) * 4Mi
    buffers:
      from: { type: uint, length: size / 4 + 16, fill: random, access: read }
      to: { type: uint, length: size / 4, access: write }
    run: { kernel: copy_shifted, global: size / 16, local: 256 }
    bytes: 2 * sizeof(to)
    validate: to[i] == from[i + shift]

  local:
    <<: *chase
    run: { kernel: chase_local, args: { copy: { local: sizeof(chain) } }, global: 1 }

  constant:
    <<: *chase
    run: { kernel: chase_constant, global: 1 }

  image:
    <<: *chase
    defines: { IMAGE: "" }
    buffers:
      chain: { type: uint, image: [links], fill: (5 * i + 3) % links, access: read }
      position: *position
    run: { kernel: chase_image, global: 1 }
