# Every key that release 0.2 added.
defaults: { iterations: 4, warmup: 0 }
benchmarks:
  unpack:
    code: |
      #define BIAS 0
      kernel void unpack(global char *arena, ulong from, ulong to, global int *spare) {
        int k = get_global_id(0);
        spare[k] = (((global uchar *)arena)[from + k / 2] >> 4 * (k % 2) & 15) - BIAS;
        ((global float *)(arena + to))[k] = spare[k];
      }
    parameters: { n: [64, 128] }
    redefines: { BIAS: 8 }
    weight: 256 / n
    functions:
      weight(k): (q[div(k, 2)] >> 4 * (k % 2) & 15) - 8
    buffers:
      arena: { type: uchar, length: 4Ki }
      q: { view: arena, at: 256, type: uchar, length: n / 2, fill: random, access: read }
      y: { view: arena, at: 2Ki, type: float, length: n }
      spare: { type: int, length: n, scratch: true }
    run: { kernel: unpack, args: { from: 256, to: 2Ki }, groups: n / 16, local: 16 }
    validate:
      - { check: "y[i] == weight(i)", tolerance: { norm: 1e-3 } }
      - max(y) == max(k, n, weight(k))
  pixels:
    code: |
      kernel void first(read_only image1d_buffer_t pixels, global float *out) {
        out[get_global_id(0)] = read_imagef(pixels, (int)get_global_id(0)).x;
      }
    requires: device.maxSubGroupSize >= device.minSubGroupSize
    expect: [race]
    buffers:
      x: { type: float, length: 256, fill: normal, access: read }
      pixels: { view: x, type: float4, image: 64 }
      out: { type: float, length: 64 }
    run: { kernel: first, global: 64 }
    validate: out[i] == x[4 * i]
