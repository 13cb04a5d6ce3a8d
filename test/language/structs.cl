typedef struct { float3 at; float mass; short ids[3]; } Body;
typedef struct { int n; float step; } Settings;
typedef struct { float2 low, high; } Box;
typedef struct { uchar tag; Box boxes[2]; long id; } Node;
typedef struct __attribute__((packed)) { uchar tag; int value; } Tight;
typedef struct { ushort brain, small; } Halves;
struct Tagged { int key; float value; };
typedef float real;

kernel void move(global Body *bodies, Settings settings, global const float *wind) {
  int i = get_global_id(0);
  if (i < settings.n) bodies[i].at += settings.step + (wind ? wind[i] : 0);
}

kernel void weigh(global const Body *bodies, global Body *out, real by) {
  out[get_global_id(0)].mass = by * bodies[get_global_id(0)].mass;
}

kernel void widen(global Node *nodes, Node by) {
  global Node *node = &nodes[get_global_id(0)];
  for (int k = 0; k < 2; k++) node->boxes[k].high += by.boxes[k].high;
  node->id += by.id;
}

kernel void unpack(global const Tight *in, global int *out) {
  out[get_global_id(0)] = in[get_global_id(0)].tag + in[get_global_id(0)].value;
}

kernel void keys(global const struct Tagged *in, global int *out) {
  out[get_global_id(0)] = in[get_global_id(0)].key;
}

kernel void words(global const int *in, global int *out) { out[get_global_id(0)] = in[2 * get_global_id(0)]; }

kernel void put(global Halves *out, Halves value) { out[0] = value; }

kernel void count_down(global Settings *state) { state->n -= 1; }
