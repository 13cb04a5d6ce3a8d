# See verdicts.ts for how a benchmark here is read.
defaults:
  source: weak-checks.cl
  iterations: 2
  warmup: 0
  parameters: { wrong: [0, 1] }
  let: { n: 256, right: wrong == 0 }
  buffers:
    a: { type: float, length: n, fill: random, access: read }
    b: { type: float, length: n, fill: random }
    out: { type: float, length: n }
  run: &twice { kernel: twice, global: n, local: 1 }

benchmarks:
  an expected side that reads an overwritten input:
    description: "weak-check: from `b`, which the run overwrote"
    run: { kernel: wipe, global: n, local: 1 }
    validate: out[i] == 2 * if(right, old(b), b)[i]

  an overwritten input on the left of a check, or within a bound:
    description: "weak-check: from `b`, which the run overwrote"
    parameters: { form: [0, 1] }
    run: [{ fill: b, with: 1, when: wrong == 1 }, { kernel: twice, args: [out, b], global: n, local: 1 }]
    validate: if(form == 0, 2 * b[i] == out[i], abs(out[i] - 2 * b[i]) < 1e-5)

  an overwritten input, however the error is spelled:
    description: "weak-check: from `b`, which the run overwrote"
    run: [{ fill: b, with: 1, when: wrong == 1 }, { kernel: twice, args: [out, b], global: n, local: 1 }]
    validate:
      - let: { error: "out[i] - 2 * b[i]" }
        check: 1e-5 > abs(error) / abs(b[i] + 1)

  an overwritten input in a ratio:
    description: "weak-check: from `b`, which the run overwrote"
    run: [{ fill: b, with: 1, when: wrong == 1 }, { kernel: twice, args: [out, b], global: n, local: 1 }]
    validate: abs(out[i] / b[i] - 2) < 1e-5

  an overwritten input in a sum of squared errors:
    description: "weak-check: from `b`, which the run overwrote"
    run: [{ fill: b, with: 1, when: wrong == 1 }, { kernel: twice, args: [out, b], global: n, local: 1 }]
    validate: sqrt(sum(k, n, (out[k] - 2 * b[k]) ** 2) / n) < 1e-5

  an overwritten input in a count of mismatches:
    description: "weak-check: from `b`, which the run overwrote"
    run: [{ fill: b, with: 1, when: wrong == 1 }, { kernel: twice, args: [out, b], global: n, local: 1 }]
    validate: sum(k, n, if(out[k] == 2 * b[k], 0, 1)) == 0

  long sums, which the trials compute again only where they read an output:
    description: "weak-check: also holds with wrong values"
    let: { n: 128Ki }
    validate: abs(sum(out) - 2 * sum(a)) < if(right, 1, 1e12)

  a reference that the run overwrites:
    description: "weak-check: from `want`, which the run overwrote"
    buffers: { want: { type: float, length: n } }
    reference: { kernel: twice, args: [want, a], global: n, local: 1 }
    run: [*twice, { copy: out, to: want, when: wrong == 1 }]
    validate: out == want

  an `after` that fetches the wrong buffer:
    description: "weak-check: reads no output"
    buffers: { fetched: { type: float, length: n, memory: host } }
    run: { copy: a, to: out }
    after:
      - { copy: out, to: fetched, when: right }
      - { copy: a, to: fetched, when: "!right" }
    validate: fetched == a

  expected values that underflow or overflow in the output's type:
    description: "weak-check: only zeros or infinities"
    parameters: { power: [-1, 1] }
    let: { by: "10.0 ** (power * if(right, 15, 30))" }
    buffers: { a: { type: float, length: n, fill: { random: [by, 2 * by] }, access: read } }
    run: { kernel: scaled, global: n, local: 1 }
    validate: out[i] == by * a[i]

  a bound that is wider than the values:
    description: "weak-check: also holds with zeros all over `out`"
    let: { by: "if(right, 1, 1e-4)" }
    run: { kernel: scaled, global: n, local: 1 }
    validate: abs(out[i] - by * a[i]) < 1e-3

  a bound on the mean error that is wider than the values:
    description: "weak-check: also holds with zeros all over `out`"
    let: { by: "if(right, 1, 1e-4)" }
    run: { kernel: scaled, global: n, local: 1 }
    validate:
      - let: { mean: "sum(k, n, abs(out[k] - by * a[k])) / n" }
        check: mean < 1e-3

  a search that ends before the poison:
    parameters: { wrong: 0 }
    buffers: { out: { type: float, length: 4 * n } }
    validate:
      - { check: "out[j] == 2 * a[j]", for: { j: n } }
      - any(k, 4 * n, out[k] == 2 * a[3])

  a long `all` that names the first wrong element:
    description: "invalid: expected 5, actual 10"
    buffers: { a: { type: float, length: n, fill: "if(i < 5, 0, i)", access: read } }
    validate: all(k, n, out[k] == if(right, 2, 1) * a[k])

  a bound that zeros meet, beside a check that they do not:
    parameters: { wrong: 0 }
    validate: ["abs(out[i] - 2 * a[i]) < 5", "sum(out) == 2 * sum(a)"]

  an output that is meant to be tiny beside its input:
    parameters: { wrong: 0 }
    let: { by: 1e-9 }
    run: { kernel: scaled, global: n, local: 1 }
    validate: abs(out[i]) <= 1e-6 * a[i]

  an expected side that reads another checked output:
    parameters: { wrong: 0 }
    buffers: { b: { type: float, length: n, fill: random, reset: true } }
    run: { kernel: step_and_square, global: n, local: 1 }
    validate: ["out[i] == b[i] ** 2", "b[i] == old(b)[i] + 1"]

  the sides of a check the other way round:
    parameters: { wrong: 0 }
    buffers: { out: { type: float, length: n, fill: 5 } }
    validate: 2 * a[i] == out[i]

  weights of zero:
    description: "weak-check: expects only zeros"
    buffers: { w: { type: float, length: n, fill: "if(right, i % 2, 0)", access: read } }
    run: { kernel: product, global: n, local: 1 }
    validate: out[i] == a[i] * w[i]

  infinite weights:
    description: "weak-check: only zeros or infinities"
    buffers: { w: { type: float, length: n, fill: "if(right && i == 9, 1, inf)", access: read } }
    run: { kernel: product, global: n, local: 1 }
    validate: out[i] == a[i] * w[i]

  zeros in and zeros out:
    parameters: { wrong: 0 }
    buffers: { a: { type: float, length: n } }
    setup: { fill: a, with: 0 }
    validate: out[i] == 2 * a[i]

  a check of inputs alone:
    description: "weak-check: reads no output"
    parameters: { wrong: 1 }
    validate: a[i] >= 0

  two checks that each refuse what the other lets by:
    buffers:
      words: { type: uint, length: n, fill: { random: [1, 4294967296] } }
      twin: { type: uint, length: n }
    run: { copy: words, to: twin }
    parameters: { wrong: 0 }
    validate: ["twin[i] == words[i] || twin[i] == twin[0]", "max(twin) > min(twin)"]

  a check of inputs beside a real one:
    parameters: { wrong: 0 }
    validate: ["a[i] >= 0", "out[i] == 2 * a[i]"]

  an output compared with itself:
    description: "weak-check: also holds with wrong values all over `out`"
    validate: out[i] == if(right, 2 * a[i], out[i])

  a loop of no turns:
    description: "weak-check: also holds for the poison of `out`"
    validate: all(k, if(right, n, 0), out[k] == 2 * a[k])

  a tolerance that lets anything by:
    description: "weak-check: no value that its `tolerance` tells from zero"
    validate: { check: "out[i] == 2 * a[i]", tolerance: { abs: "if(right, 0.5, 5)" } }

  a loop whose count is an output, and huge as poison:
    parameters: { wrong: 0 }
    timeout: 20s
    buffers: { steps: { type: ulong, length: n } }
    run: { kernel: halvings, global: n, local: 1 }
    validate: fold(k, steps[i], x, i + 1, div(x, 2)) == 1

  poison that is in order:
    description: "weak-check: the run left `sorted` unchanged"
    buffers: { sorted: { type: int, length: n } }
    run: { kernel: ramp, global: n, local: 1 }
    validate: all(k, n - 1, sorted[k] <= sorted[k + 1] - 1 + wrong)

  an order that the poison has too, beside a sum that it has not:
    parameters: { wrong: 0 }
    buffers: { sorted: { type: int, length: n } }
    run: { kernel: ramp, global: n, local: 1 }
    validate:
      - { check: "sorted[i] <= sorted[i + 1]", for: { i: n - 1 } }
      - sum(sorted) == n * (n - 1) / 2

  one output that is checked and one that only seems to be:
    description: "weak-check: the starting contents of `b`"
    run: [*twice, { kernel: twice, args: [b, a], global: n, local: 1 }]
    validate: ["out[i] == 2 * a[i]", "b[i] == if(right, 2 * a[i], b[i])"]

  a reference that is never written:
    description: "weak-check: `want`, which `reference` never wrote"
    buffers:
      a: { type: float, length: n, fill: 1, access: read }
      want: { type: float, length: n, fill: "if(right, 0, 2)" }
    reference: { kernel: twice, args: [want, a], global: n, local: 1 }
    validate: out == want

  a flag that a kernel in `after` leaves at zero:
    parameters: { wrong: 0 }
    buffers: { errors: { type: int, length: 1, fill: 0 } }
    after: { kernel: count_negative, global: n, local: 1 }
    validate: errors[0] == 0

  a flag that stays at zero for poison too, after a case with the same flag:
    description: "weak-check: reads no output"
    buffers: { errors: { type: int, length: 1, fill: 0 } }
    let: { by: 2 }
    run: { kernel: scaled, args: ["if(right, out, b)", a, by], global: n, local: 1 }
    after: { kernel: count_wrong, global: n, local: 1 }
    validate: errors[0] == 0

  a tail that a kernel in `after` overlooks:
    description: "invalid: `after` compares a part of `out` that the run never wrote"
    buffers: { errors: { type: int, length: 1, fill: 0 } }
    run: { kernel: twice, global: "if(right, n, n / 2)", local: 1 }
    after: { kernel: count_wrong, global: n, local: 1 }
    items: n
    validate: errors[0] == 0

  a mask beside a formula:
    description: "invalid: is false at 128 of 256 points"
    run: { kernel: masked, global: n, local: 1 }
    validate: out[i] == if(i % 2 == 1, -1e9, a[i])

  a mask beside a reference:
    description: "invalid: is false at 128 of 256 points"
    buffers: { want: { type: float, length: n } }
    reference: { kernel: masked, args: [want, a, 0], global: n, local: 1 }
    run: { kernel: masked, global: n, local: 1 }
    validate: out == want

  a tail that the launch and the check both drop:
    description: "unwritten: 64 of the 256 components of `out`"
    let: { launched: "if(right, n, 192)" }
    run: { kernel: twice, global: launched, local: 1 }
    flops: 3 * n + n
    validate: { check: "out[i] == 2 * a[i]", for: { i: launched } }

  a tail that the check steps around:
    description: "unwritten: `items` counts them"
    parameters: { wrong: 1 }
    run: { kernel: twice, global: 192, local: 1 }
    items: n
    validate: i >= 192 || out[i] == 2 * a[i]

  a dropped tail of an update in place:
    description: "unwritten: never changed 64 of the 256 components of `b`"
    let: { launched: "if(right, n, 192)" }
    run: { kernel: add_to, global: launched, local: 1 }
    flops: n
    validate: { check: "b[i] == old(b)[i] + a[i]", for: { i: launched } }

  a fold in place, which changes half of its input:
    parameters: { wrong: 0 }
    run: { kernel: fold, global: n / 2, local: 1 }
    items: n
    validate: { check: "b[i] == old(b)[i] + old(b)[i + n / 2]", for: { i: n / 2 } }

  a wide border, and one with a dropped tail:
    description: "unwritten: 128 of the 256 components of `out`"
    let: { launched: "if(right, 192, 128)" }
    run: { kernel: twice, global: launched, offset: 32, local: 1 }
    items: n
    validate: { check: "out[i] == 2 * a[i]", for: { i: { from: 32, to: 31 + launched } } }

  a triangle:
    parameters: { wrong: 0 }
    run: { kernel: lower, global: n, local: 1 }
    flops: 16 ** 3
    validate: i % 16 > div(i, 16) || out[i] == a[i]

  partial sums with room to spare:
    parameters: { wrong: 0 }
    run: { kernel: twice, global: 24, local: 1 }
    flops: 64 * n
    validate: sum(k, 24, out[k]) == 2 * sum(k, 24, a[k])

  a compaction of each row:
    parameters: { wrong: 0 }
    buffers: { kept: { type: int, length: n / 8 } }
    run: { kernel: keep_in_rows, global: n / 8, local: 1 }
    items: n
    validate:
      - kept[i] == sum(k, 8, if(a[8 * i + k] > 0.5, 1, 0))
      - { check: "out[8 * r + k] > 0.5", for: { r: n / 8, k: "kept[r]" } }

  room to spare that the work does not count:
    parameters: { wrong: 0 }
    run: { kernel: twice, global: n / 2, local: 1 }
    bytes: sizeof(out)
    items: n / 2
    validate: { check: "out[i] == 2 * a[i]", for: { i: n / 2 } }

  the border of a stencil:
    parameters: { wrong: 0 }
    run: { kernel: inner, global: n, local: 1 }
    items: n
    validate: { check: "out[i] == a[i - 1] + a[i + 1]", for: { i: { from: 1, to: n - 2 } } }

  a compaction:
    parameters: { wrong: 0 }
    buffers: { kept: { type: int, length: 1 } }
    run: { kernel: keep_large, global: 1, local: 1 }
    items: n
    validate:
      - kept[0] == sum(k, n, if(a[k] > 0.5, 1, 0))
      - { check: "out[i] > 0.5", for: { i: "kept[0]" } }

  timed allocation, whose unguarded buffer must not pass to the next case:
    parameters: { wrong: 0 }
    timer: host
    run: [{ allocate: [out] }, *twice]
    validate: out[i] == 2 * a[i]

  a write just before a buffer:
    description: "invalid: before the start of `out`: up to 12 bytes"
    let: { by: "if(right, 0, -3)" }
    run: { kernel: stray, global: n, local: 1 }
    validate: out == a

  a rate that no device reaches:
    description: "impossible: the rate of `ops`"
    let: { turns: 1G }
    buffers:
      words: { type: uint, length: n, fill: random, access: read }
      sums: { type: uint, length: n }
    run: { kernel: adds, global: n, local: 1 }
    ops: n * if(right, 1, turns * 1G)
    validate: sums[i] == uint(turns * words[i])

  patterned data, wherever it came from:
    description: "patterned: `b`"
    parameters: { wrong: [0, 1, 2, 3] }
    let: { n: 4Ki }
    buffers:
      b: { type: float, length: n }
      pattern: { type: float, length: n, fill: "[uint((i + 7) ** 5 * 2654435761) >> 8, 1, i, i % 3][wrong]" }
    setup: { kernel: twice, args: [b, pattern], global: n, local: 1 }
    run: { kernel: twice, args: [out, b], global: n, local: 1 }
    bytes: 2 * sizeof(out)
    validate: out[i] == 2 * b[i]
