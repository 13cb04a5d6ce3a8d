# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  Transfers between the host and the device, timed on the host through the wait. The payload is random,
  counts once, and is compared word by word at the other end.

defaults:
  parameters:
    size: { from: 1Ki, to: 256Mi, times: 4 }
    memory: [host, pinned]
  let:
    n: size / 4
  timer: host
  bytes: sizeof(source)
  iterations: { min: 10, time: 0.1s }
  # The small sizes are there to show the fixed cost.
  expect: launch-floor
  validate: target == source

benchmarks:
  enqueue:
    description: >-
      A write of 4 MiB of floats that does not block, best of 1,000, with the call and the wait apart. A
      driver may copy in either, so only their sum is the transfer's time.
    parameters: { size: 4Mi, memory: null }
    buffers:
      source: { type: float, length: n, memory: host, fill: random }
      target: { type: float, length: n, access: read }
      back: { type: float, length: n, memory: host }
    run: { copy: source, to: target }
    # A check of a read-only buffer would see its starting contents.
    after: { copy: target, to: back }
    iterations: 1000
    statistic: min
    metrics:
      enqueue: { value: elapsed('enqueue') * 1e6, unit: µs }
      enqueue rate: { value: sizeof(source) / elapsed('enqueue') / 1e9, unit: GB/s }
      wait: { value: elapsed('wait') * 1e6, unit: µs }
      wait rate: { value: sizeof(source) / elapsed('wait') / 1e9, unit: GB/s }
    validate:
      - { check: back == source, tolerance: { abs: 0 } }

  write:
    buffers: &upload
      source: { type: uint, length: n, memory: $memory, fill: random }
      target: { type: uint, length: n }
    run: { copy: source, to: target }

  read:
    buffers: &download
      source: { type: uint, length: n, fill: random, access: read }
      target: { type: uint, length: n, memory: $memory }
    run: { copy: source, to: target }

  map-write:
    description: Maps the device's buffer, copies into it and unmaps it.
    buffers: *upload
    run: { copy: source, to: target, via: map }

  map-read:
    description: Maps the device's buffer, copies out of it and unmaps it.
    buffers: *download
    run: { copy: source, to: target, via: map }

  copy:
    description: Within the device. Each byte is read and written, and counts twice.
    parameters: { memory: null }
    buffers:
      source: { type: uint, length: n, fill: random, access: read }
      target: { type: uint, length: n }
    run: { copy: source, to: target }
    bytes: 2 * sizeof(source)
    expect: [launch-floor, cache]
