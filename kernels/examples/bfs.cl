// One level of a breadth-first search, bottom-up: a vertex that is not reached yet looks for an edge from the
// frontier. It may read a neighbour's level while that is written, but neither value is the frontier's.
kernel void reach(global const uint *sources, global uint *level, global uint *changed, uint frontier) {
  size_t vertex = get_global_id(0);
  if (level[vertex] <= frontier) return;
  for (int k = 0; k < DEGREE; k++) {
    if (level[sources[vertex * DEGREE + k]] == frontier) {
      level[vertex] = frontier + 1;
      changed[0] = 1;
      return;
    }
  }
}
