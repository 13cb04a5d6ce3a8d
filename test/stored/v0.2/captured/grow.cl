kernel void grow(global float *x) { x[get_global_id(0)] += STEP; }
