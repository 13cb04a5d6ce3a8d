typedef struct {
  float3 at;
  float3 velocity;
  float mass;
} Body;

typedef struct {
  int n;
  float step;
  float softening;
} Settings;

// One step of gravity among all pairs. A group takes the other bodies through local memory, a tile at a time.
kernel void advance(global const Body *bodies, global Body *next, Settings settings, local float4 *tile) {
  int item = get_local_id(0), group = get_local_size(0);
  Body body = bodies[get_global_id(0)];
  float3 pull = 0;
  for (int first = 0; first < settings.n; first += group) {
    tile[item] = (float4)(bodies[first + item].at, bodies[first + item].mass);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < group; k++) {
      float3 way = tile[k].xyz - body.at;
      float nearness = rsqrt(way.x * way.x + way.y * way.y + way.z * way.z + settings.softening);
      pull += tile[k].w * nearness * nearness * nearness * way;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  global Body *moved = &next[get_global_id(0)];
  moved->velocity = body.velocity + settings.step * pull;
  moved->at = body.at + settings.step * moved->velocity;
  moved->mass = body.mass;
}
