# Buffers past the size from which the device takes their checksums, with a tail that is left to the host.
# See verdicts.ts for how a benchmark here is read.
defaults:
  source: later-runs.cl
  iterations: 6
  warmup: 2
  parameters: { wrong: [0, 1] }
  let: { n: 256Ki + 3 }
  buffers:
    a: { type: uint, length: n, fill: random, access: read }
    out: { type: uint, length: n }
    x: { type: float, length: n, fill: random, access: read }
    y: { type: float, length: n, fill: random }

benchmarks:
  values that grow to infinity, beside a plain update in place:
    description: "reset: in `y` grows to infinity"
    let: { keep: "if(wrong == 1, 1e10, 1)" }
    run: { kernel: axpy, global: n, local: 1 }
    validate: y[i] == keep * old(y)[i] + 2 * x[i]

  counts that are never cleared:
    parameters: { wrong: 0 }
    code: kernel void count(global uint *out, global const uint *a) { out[get_global_id(0)] += a[get_global_id(0)]; }
    buffers: { out: { type: uint, length: n, fill: 0 } }
    run: { kernel: count, global: n, local: 1 }
    validate: out == a

  half of an output:
    description: "unwritten: components of `out`"
    let: { done: "if(wrong == 1, div(n, 2), n)" }
    code: kernel void part(global uint *out, global const uint *a) { out[get_global_id(0)] = a[get_global_id(0)]; }
    run: { kernel: part, global: done, local: 1 }
    bytes: 2 * sizeof(a)
    validate: { check: "out[i] == a[i]", for: { i: done } }
