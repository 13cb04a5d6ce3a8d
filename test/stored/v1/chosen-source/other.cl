kernel void mark(global int *out, int n) { out[get_global_id(0)] = n; }
