# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  A breadth-first search of a random graph, level by level until nothing changes. The host reads a flag after
  each level, and that is part of the time. Each edge of the graph counts as one item.

benchmarks:
  search:
    source: ../kernels/examples/bfs.cl
    parameters:
      degree: [2, 8]
    let:
      n: if(device.type == 'cpu', 128Ki, 2Mi)
    defines: { DEGREE: $degree }
    buffers:
      shuffled: { type: uint, length: n * degree, fill: permutation, memory: host }
      # Where the edges into each vertex come from. Each vertex has as many going out.
      sources: { type: uint, length: n * degree, fill: "shuffled[i] % n", access: read }
      # A level of n means "not reached".
      level: { type: uint, length: n, fill: "if(i == 0, 0, n)", reset: true }
      changed: { type: uint, length: 1 }
    run:
      for: { frontier: 200 }
      until: changed[0] == 0
      do:
        - { fill: changed, with: 0 }
        - { kernel: reach, global: n }
    items: count(sources)
    metrics:
      levels: { value: turns }
    expect: race
    iterations: { min: 10, time: 0.3s }
    validate:
      # Only the true distances are each one more than the least among the vertex's sources.
      - let:
          nearest: fold(k, degree, least, n, min(least, level[sources[i * degree + k]]))
        check: level[i] == if(i == 0, 0, min(nearest + 1, n))
