kernel void add(global int *a, int amount) { a[get_global_id(0)] += amount; }

kernel void append(global int *a, int digit) { a[0] = a[0] * 10 + digit; }

kernel void twice(global const int *a, global int *b, int wrong) {
  size_t i = get_global_id(0);
  b[i] = 2 * a[i] + wrong;
}

kernel void clobber(global int *a, global int *b) { a[get_global_id(0)] = b[get_global_id(0)] = 0; }

// Prints what it finds, which shows how many runs there are and what each starts from.
// Always three digits, since a longer number takes longer to print and would count as an effect of earlier runs.
kernel void counted(global int *a) { printf("%d ", 100 + a[0]++); }

kernel void ids(global int *a) {
  size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  a[((z - 3) * 2 + y - 2) * 4 + x - 1] = x + 10 * y + 100 * z + 1000 * get_local_size(0);
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed(global int *a) {
  a[get_global_id(0)] = get_local_size(0);
}

kernel void reverse(global int *a, local int *tile) {
  size_t i = get_local_id(0);
  tile[i] = a[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[i] = tile[get_local_size(0) - 1 - i];
}
