name: stored
benchmarks:
  count:
    code: |
      kernel void count(global int *a, int n) { a[get_global_id(0)] = n == 2 ? 0 : n; }
    parameters:
      n: [1, 2, 3, 4]
    requires: [n != 3]
    buffers:
      a: { type: int, length: 4 }
    run: { kernel: count, global: 4 }
    bytes: sizeof(a)
    validate:
      - a[i] == n
    iterations: 4
