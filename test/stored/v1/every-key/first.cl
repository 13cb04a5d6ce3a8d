#include "gain.h"

kernel void scale(global int *a) { a[get_global_id(0)] = TIMES_GAIN(a[get_global_id(0)]); }
