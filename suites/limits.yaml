# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  The probe of `bench explain`, which runs the benchmarks that its cases need and keeps the best sample of each
  as a limit of the device. They are those of `peak` and `cache`, made shorter.

defaults:
  iterations: { min: 6, time: 60ms }

include:
  - suite: peak.yaml
    benchmarks: [read, write, copy]
    set: { wanted: "if(cpu, max(192Mi, 4 * device.cacheSize), 1Gi)" }
  - suite: cache.yaml
    benchmarks: { cache: read }
    set: { size: [32Ki, 128Ki, 512Ki, 1Mi, 2Mi, 4Mi, 8Mi, 16Mi, 32Mi, 64Mi, 128Mi] }
  - suite: peak.yaml
    benchmarks:
      - fp32
      - fp64
      - fp16
      - int32
      - int8-dot
      - matrix-fp16
      - matrix-bf16
      - matrix-tf32
      - matrix-fp8
      - matrix-int8
      - matrix-fp64
      - pinned-upload
      - pinned-download
      - launch

benchmarks:
  launch:
    description: Each of a long row of kernels of one item.
    batch: 200
