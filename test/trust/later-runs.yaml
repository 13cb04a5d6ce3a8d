# See verdicts.ts for how a benchmark here is read.
defaults:
  source: later-runs.cl
  iterations: 6
  warmup: 2
  parameters: { wrong: [0, 1] }
  let: { n: 256, inputs: n }
  buffers:
    a: { type: uint, length: n, fill: random, access: read }
    out: { type: uint, length: n }
    x: { type: float, length: n, fill: random, access: read }
    y: { type: float, length: n, fill: random }
  validate: out[i] == uint(a[i] + 1)

x-slowly: &slowly
  check: out[i] == fold(k, 2000, v, a[i], uint(xor(v, v >> 15) * 2654435761)) | 1
  sample: 8

benchmarks:
  a queue whose counter is never put back:
    description: "reset: in `ticket` changes the next run's result"
    buffers: { ticket: { type: int, length: 1, fill: 0 } }
    run:
      - { fill: ticket, with: 0, when: wrong == 0 }
      - { kernel: queue, global: n, local: 1 }

  the same queue in a batch:
    description: "leftovers: in `ticket` changes the next run's result, and cannot be put back"
    buffers: { ticket: { type: int, length: 1, fill: 0 } }
    batch: 3
    run:
      - { fill: ticket, with: 0, when: wrong == 0 }
      - { kernel: queue, global: n, local: 1 }

  flags that stay set:
    description: "reset: in `done` changes the next run's result"
    buffers: { done: { type: int, length: n, fill: 0 } }
    run: { kernel: flagged, global: n, local: 1 }

  outputs that are skipped once written:
    description: "reset: in `out` makes the next run"
    buffers: { out: { type: uint, length: n, fill: 0 } }
    run: { kernel: lazy, global: n, local: 1 }
    validate: *slowly

  the same, although the output is declared to be only written:
    description: "reset: in `out` makes the next run"
    buffers: { out: { type: uint, length: n, fill: 0, access: write } }
    run: { kernel: lazy, global: n, local: 1 }
    validate: *slowly

  data that is sorted after the first run:
    description: "reset: in `keys` makes the next run"
    let: { n: 4Ki }
    buffers: { keys: { type: uint, length: n, fill: random, reset: wrong == 0 } }
    run: { kernel: sort, global: 1, local: 1 }
    validate:
      - { check: "keys[i] <= keys[i + 1]", for: { i: n - 1 } }
      - sum(keys) == sum(old(keys))

  data that converges over several runs:
    description: "reset: in `level`"
    buffers: { level: { type: uint, length: n, fill: 7, reset: wrong == 0 } }
    run: { kernel: relax, global: n, local: 1 }
    validate: *slowly

  values that grow to infinity, beside a plain update in place:
    description: "reset: in `y` grows to infinity"
    let: { keep: "if(wrong == 1, 1e10, 1)" }
    run: { kernel: axpy, global: n, local: 1 }
    validate: y[i] == keep * old(y)[i] + 2 * x[i]

  an update in place, in a batch:
    parameters: { wrong: 0 }
    batch: 4
    run: { kernel: axpy, args: [y, x, 1], global: n, local: 1 }
    validate: y[i] == old(y)[i] + 2 * x[i]

  an update in place, against a reference that starts from the same data:
    parameters: { wrong: 0 }
    buffers: { want: { type: float, length: n } }
    reference:
      - { copy: y, to: want }
      - { kernel: axpy, args: [want, x, 1], global: n, local: 1 }
    run: { kernel: axpy, args: [y, x, 1], global: n, local: 1 }
    validate: y == want

  an update in place whose check knows only the first run:
    description: "reset: in `y` changes the next run's result"
    parameters: { wrong: 1 }
    buffers: { y: { type: float, length: n, fill: 1 } }
    run: { kernel: axpy, args: [y, x, 1], global: n, local: 1 }
    validate: y[i] == 1 + 2 * x[i]

  a histogram that is never cleared:
    parameters: { wrong: 0, batch: [1, 3] }
    batch: batch
    buffers: { bins: { type: uint, length: 4, fill: 0 } }
    run: { kernel: histogram, global: n, local: 1 }
    validate: bins[i] == sum(k, n, if(a[k] % 4 == i, 1, 0))

  counters of other types that are never cleared:
    code: |
      kernel void tally(global T *bins, global const uint *a) {
        for (int at = 0; at < 256; at++) bins[a[at] % 4] += STEP;
      }
    parameters: { wrong: 0, T: [uchar, ulong, float] }
    let: { STEP: "if(T == ulong, 100000000, 1)" }
    defines: [T, STEP]
    batch: 3
    buffers: { bins: { type: $T, length: 4, fill: 0 } }
    run: { kernel: tally, global: 1, local: 1 }
    validate: bins[i] == STEP * sum(k, n, if(a[k] % 4 == i, 1, 0))

  an output whose order differs from run to run:
    parameters: { wrong: 0 }
    buffers: { turn: { type: uint, length: 1, fill: 0 } }
    run:
      - { kernel: ordered, global: n, local: 1 }
      - { kernel: advance, global: 1, local: 1 }
    validate: sum(out) == sum(a)

  appends that run past the end in the second run:
    description: "reset: in `used` makes a later run write outside"
    parameters: { wrong: 1 }
    buffers: { used: { type: int, length: 1, fill: 0 } }
    let: { n: 16, stride: n }
    run: { kernel: append, global: n, local: 1 }

  appends that crash in the second run:
    description: "reset: in `used` makes a later run crash"
    parameters: { wrong: 1 }
    buffers: { used: { type: int, length: 1, fill: 0 } }
    let: { stride: 2 ** 31 - 1 }
    run: { kernel: append, global: n, local: 1 }

  a count of runs in an input, after which the result is wrong:
    description: "reset: in `hidden`"
    parameters: { wrong: 1 }
    buffers: { hidden: { type: uint, length: n, fill: 0 } }
    run: { kernel: tires, global: n, local: 1 }

  a kernel that goes wrong by state of its own:
    description: "invalid: at i=5"
    code: |
      global int runs;
      kernel void ages(global uint *out, global const uint *a, int wrong) {
        int late = atomic_inc(&runs) > 3 * get_global_size(0) && wrong;
        out[get_global_id(0)] = a[get_global_id(0)] + 1 + (late && get_global_id(0) == 5);
      }
    options: -cl-std=CL2.0
    parameters: { wrong: [1, 0] }
    run: { kernel: ages, global: n, local: 1 }
