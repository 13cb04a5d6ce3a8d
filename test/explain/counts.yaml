defaults:
  code: |
    #define AT get_global_id(0)
    #define TURNS(count) for (int k = 0; k < (count); k++) x = mad(x, 0.5f, 1)
    kernel void nested(global float *out, int outer, int inner) {
      float x = out[AT];
      for (int j = outer; j > 0; j--) TURNS(inner);
      out[AT] = x;
    }
    kernel void strided(global const float *in, global float *out, int n) {
      float x = 0;
      for (int k = AT; k < n; k += get_global_size(0)) x += in[k];
      out[AT] = x;
    }
    kernel void sevens(global int *turns) { turns[AT] = 7; }
    kernel void repeat(global const int *turns, global float *out) {
      float x = 0;
      TURNS(turns[AT]);
      out[AT] = x;
    }
    kernel void table(global const float *in, global float *out) { out[AT] = in[AT % 16]; }
    typedef struct { char pad; int turns; } Settings;
    kernel void kinds(read_only image2d_t picture, sampler_t sampler, global const int *part, Settings settings,
                      local int *shared, global float *out) {
      shared[get_local_id(0)] = read_imagei(picture, sampler, (int2)(AT + 9, 1)).y;
      barrier(CLK_LOCAL_MEM_FENCE);
      int all = shared[63 - get_local_id(0)] + part[AT] + settings.turns;
      float x = 0;
      TURNS(all);
      out[AT] = x;
    }
    kernel void guarded(global float *out) { if (AT < 64) out[AT] = 1; }
    kernel void choice(global float *out) {
      float x = 0;
      switch (AT & 3) {
        case 0: TURNS(10); break;
        case 1: x = out[AT]; break;
        case 2: x = sin(out[AT]); break;
        default: x = out[AT] / out[0];
      }
      out[AT] = x;
    }
    kernel void ring(global const float *in, global float *out) { out[AT] = in[AT % 16384]; }
    kernel void endless(global const int *turns, global float *out) {
      uint x = AT + 1, k = 0;
      while (x != 0 && k++ < 20000) x = x % turns[AT] + x * 3;
      out[AT] = x;
    }
  buffers:
    out: { type: float, length: 1024, fill: 0, scratch: true }
    turns: { type: int, length: 1024, fill: 3, scratch: true }
  iterations: 2
  warmup: 0

benchmarks:
  long:
    run: { kernel: nested, args: [out, 300, 1001], global: 1024, local: 64 }
  strided:
    let: { n: 16Mi + 77 }
    buffers: { in: { type: float, length: n, fill: random, access: read } }
    run: { kernel: strided, global: 1024, local: 256 }
    bytes: sizeof(in)
  handed:
    run:
      - { kernel: sevens, global: 1024 }
      - { kernel: repeat, global: 1024 }
  launches:
    run: { for: { turn: 100 }, do: { kernel: repeat, global: 1024, local: 64 } }
  table:
    buffers:
      in: { type: float, length: 64Ki, fill: random, access: read }
      out: { type: float, length: 64Ki, scratch: true }
    run: { kernel: table, global: 64Ki, local: 64 }
  kinds:
    structs: { Settings: { pad: char, turns: int } }
    buffers:
      picture: { type: int4, image: [16, 2], fill: "if(i >= 64, 5, 0)", access: read }
      arena: { type: int, length: 4096 }
      part: { view: arena, at: 1024, type: int, length: 1024, fill: 3 }
    run:
      kernel: kinds
      args: [picture, { sampler: { addressing: clamp-to-edge } }, part, { type: Settings, value: { pad: 0, turns: 2 } }, { local: 256 }, out]
      global: 1024
      local: 64
  uneven:
    buffers:
      out: { type: float, length: 64Ki, scratch: true }
      turns: { type: int, length: 64Ki, fill: "if(i > 56Ki, 100, 1)", access: read }
    run: { kernel: repeat, global: 64Ki, local: 64 }
  guarded:
    run: { kernel: guarded, global: 1Mi, local: 64 }
  choice:
    options: -cl-std=CL3.0
    run: { kernel: choice, global: 1024, local: 64 }
  ring:
    buffers:
      in: { type: float, length: 1Mi, fill: random, access: read }
      out: { type: float, length: 1Mi, scratch: true }
    run: { kernel: ring, global: 1Mi, local: 64 }
  endless:
    run: { kernel: endless, global: 1024, local: 256 }
  foreign:
    code: |
      #ifndef POCL_DEVICE_ADDRESS_BITS
      #error only for PoCL
      #endif
      kernel void foreign(global float *out) { out[get_global_id(0)] = 1; }
    run: { kernel: foreign, global: 1024 }
  sibling:
    code: |
      kernel void other(global float *out) { out[0] = acme_shuffle(1); }
      kernel void own(global float *out) { out[get_global_id(0)] *= 3; }
    run: { kernel: own, global: 1024 }
