# yaml-language-server: $schema=../schemas/suite.schema.json
description: What a launch costs, timed on the host. Run it on two platforms to compare their drivers.

defaults:
  timer: host
  warmup: 10
  # Overhead is what this suite is for.
  expect: [launch-floor, cache]

benchmarks:
  copy:
    description: A copy of about 1 MiB, in batches with one wait at the end. Times are per launch.
    group: launches
    source: ../kernels/launch-overhead.cl
    parameters:
      per_item: [1, 2, 4]
      batch: { from: 1, to: 2048, times: 2 }
    let:
      n: 65 * 1024
    defines: { PER_ITEM: $per_item }
    buffers:
      in: { type: float4, length: n, fill: random, access: read }
      out: { type: float4, length: n, access: write }
    run: { kernel: copy, global: n / per_item }
    batch: batch
    bytes: 2 * sizeof(in)
    iterations: { min: 10, time: 0.2s }
    validate:
      - { check: out == in, tolerance: { abs: 0 } }

  empty:
    description: The round trip of a kernel that does nothing, and so has nothing to check.
    code: kernel void empty() {}
    run: { kernel: empty, global: 1 }
    iterations: 5000
