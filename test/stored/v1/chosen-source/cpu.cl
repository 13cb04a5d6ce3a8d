kernel void mark(global int *out, int n) { *out = n; }
