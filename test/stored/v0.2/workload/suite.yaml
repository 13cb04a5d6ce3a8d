benchmarks:
  mix:
    code: |
      kernel void mix(global uint *out, global const uint *in, uint zero) {
        uint x = in[get_global_id(0)], y = x;
        for (int k = 0; k < WASTE; k++) y = y * y + k;
        out[get_global_id(0)] = 3 * x + zero * y;
      }
    parameters: { n: [256Ki, 512Ki], waste: [200, 50, 0] }
    baseline: { waste: 200 }
    weight: if(n == 256Ki, 3, 1)
    let: { zero: 0 }
    defines: { WASTE: $waste }
    buffers:
      in: { type: uint, length: n, fill: random, access: read }
      out: { type: uint, length: n }
    run: { kernel: mix, global: n }
    iterations: 6
    validate: out[i] == uint(3 * in[i])
