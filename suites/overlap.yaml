# yaml-language-server: $schema=../schemas/suite.schema.json
description: >-
  What a device gains by working on several queues at once. Each benchmark performs the same steps on one queue
  and side by side, and the speed-up is the gain. The time is the host's, bytes count once in each direction,
  and every word is checked.

defaults:
  let:
    size: if(device.type == 'cpu', 16Mi, 128Mi)
    n: size / 4
  buffers:
    source: { type: uint, length: n, fill: random, memory: pinned }
    result: { type: uint, length: n, memory: pinned }
  baseline: { queues: 1 }
  timer: host
  bytes: 2 * size
  iterations: { min: 10, time: 0.2s }

benchmarks:
  pipeline:
    description: While one chunk goes up, a kernel works on the one before, and the one before that comes down.
    code: |
      // The compiler knows neither the factor nor the count, so it cannot shorten the loop.
      kernel void stir(global const uint *in, global uint *out, uint factor, int rounds) {
        uint x = in[get_global_id(0)];
        for (int k = 0; k < rounds; k++) x = x * factor + 1;
        out[get_global_id(0)] = x;
      }
    parameters:
      chunks: [4, 16]
      queues: [1, 3]
    let:
      chunk: n / chunks
      factor: 1664525
      # Enough for the kernel to take about as long as a transfer.
      rounds: if(device.type == 'cpu', 2, 1024)
      # All the rounds together are one multiplication and one addition.
      scale: fold(k, rounds, x, 1, uint(x * factor))
      shift: fold(k, rounds, x, 0, uint(x * factor + 1))
    buffers:
      # The chunks take turns with two of each.
      in0: &chunk { type: uint, length: chunk }
      in1: *chunk
      out0: *chunk
      out1: *chunk
    run:
      for: { k: chunks + 2 }
      do:
        - when: queues == 3
          together: &stages
            - { when: k < chunks, copy: source, from: k * chunk, to: "if(k % 2 == 0, in0, in1)" }
            - when: 1 <= k && k <= chunks
              kernel: stir
              args: ["if(k % 2 == 1, in0, in1)", "if(k % 2 == 1, out0, out1)", factor, rounds]
              global: chunk
            - { when: k >= 2, copy: "if(k % 2 == 0, out0, out1)", to: result, at: (k - 2) * chunk }
        - { when: queues == 1, together: [*stages] }
    validate: result[i] == uint(source[i] * scale + shift)

  both-directions:
    description: An upload and a download that have nothing to do with each other.
    parameters:
      queues: [1, 2]
    buffers:
      arrived: { type: uint, length: n }
      waiting: { type: uint, length: n, fill: random, access: read }
    run:
      - when: queues == 2
        together: &transfers
          - { copy: source, to: arrived }
          - { copy: waiting, to: result }
      - { when: queues == 1, together: [*transfers] }
    validate: [arrived == source, result == waiting]
