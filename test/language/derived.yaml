defaults:
  iterations: 1
  warmup: 0
  parameters: { wrong: [0, 1] }
  run: { copy: a, to: b }

benchmarks:
  a permutation holds each index once, in no order:
    parameters: { n: [1000, 300007], T: [uint, long, float] }
    buffers: { a: { type: $T, length: n, fill: permutation }, b: { type: $T, length: n } }
    validate:
      - { check: "sort(b)[i] == i + if(i == n - 1, wrong, 0)", tolerance: { abs: 0 } }
      - abs(sum(k, n - 1, if(b[k] < b[k + 1], 1, 0)) - n / 2) < 2 * sqrt(n)

  normal draws have their mean, spread and tails:
    let: { n: 100k }
    buffers: { a: { type: float, length: n, fill: { normal: [3 + wrong, 2] } }, b: { type: float, length: n } }
    validate:
      - abs(sum(b) / n - 3) < 0.03
      - abs(sum(k, n, (b[k] - 3) ** 2) / n - 4) < 0.1
      - abs(sum(k, n, if(abs(b[k] - 3) > 4, 1, 0)) / n - erfc(sqrt(2))) < 0.003

  running sums go on across pages:
    parameters: { T: [uchar, int, float, double] }
    let: { n: 600k }
    buffers: { a: { type: $T, length: n, fill: 100 * (i % 2) }, b: { type: $T, length: n } }
    validate: { check: "cumsum(b)[i] == 100 * div(i + 1, 2) + if(i == n - 1, 100 * wrong, 0)", tolerance: { abs: 0 } }

  sort and cumsum serve in fills, and take each other:
    buffers:
      given: { type: int, fill: [3, -1, 2, 0] }
      a: { type: int, length: 4, fill: "cumsum(sort(given))[i]" }
      b: { type: int, length: 4 }
    validate: b == [-1, -1, 1, 4 + wrong]

  sort reads the starting contents of a buffer that is sorted in place:
    buffers:
      b: { type: int, fill: [3, -1, 2, 0], reset: true }
      a: { type: int, fill: [-1, 0, 2, 3 + wrong] }
    validate: b == sort(old(b))

  a check's let values follow the point, and are not worked out where they are not used:
    buffers: { a: { type: int, length: 64, fill: i * i }, b: { type: int, length: 64 } }
    validate:
      let:
        before: b[i - 1]
        odds: sum(k, i, 2 * k + 1)
        step: odds - before
      check: b[i] == odds && (i == 0 || step == 2 * i - 1 + wrong)

  a parameter hides a fill of the same name:
    parameters: { normal: 7 }
    buffers: { a: { type: int, length: 2, fill: normal }, b: { type: int, length: 2 } }
    validate: b[i] == 7 + wrong
