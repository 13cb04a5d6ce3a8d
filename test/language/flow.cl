kernel void add(global int *a, int amount) { a[get_global_id(0)] += amount; }

kernel void twice(global const int *a, global int *b) { b[get_global_id(0)] = 2 * a[get_global_id(0)]; }

kernel void twice_unsaid(global int *a, global int *b) { b[get_global_id(0)] = 2 * a[get_global_id(0)]; }

// Takes 1 off each number that is above 0, and says whether there was any.
kernel void lower(global int *a, global int *changed) {
  if (a[get_global_id(0)] > 0) a[get_global_id(0)]--, changed[0] = 1;
}

kernel void note(global int *b, int turn) { b[get_global_id(0)] = turn; }
