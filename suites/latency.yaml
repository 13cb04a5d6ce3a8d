# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  The time of one dependent load against the working set. Each plateau is a level of cache, and the last
  is memory.

benchmarks:
  chase:
    source: ../kernels/latency.cl
    parameters:
      size: { from: 4Ki, to: 1Gi, times: 2 }
    let:
      spacing: 32
      links: size / 4 / spacing
      # Odd, so that the end of a short chain still tells how far the walk went.
      hops: 32Ki + 1
      factor: 1664525
      addend: 1013904223
    defines: { SPACING: $spacing }
    buffers:
      chain: { type: uint, length: size / 4 }
      position: { type: uint, fill: [0] }
    setup: { kernel: weave, global: links }
    # A lap brings a chain that fits a cache into it. Of a longer one, this many hops drive out what was left there.
    warmup: 2 + div(min(links, 320Ki), 32Ki)
    run: { kernel: chase, global: 1 }
    metrics:
      latency: { value: time / hops * 1e9, unit: ns, better: lower }
    iterations: { min: 10, time: 0.2s }
    validate:
      - position[0] == spacing * fold(k, hops, link, div(old(position)[0], spacing), uint(link * factor + addend) % int(links))
