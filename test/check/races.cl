// A line that ends in a comment with the name of its kernel is where that kernel's fault must be reported.

kernel void hoisted(global int *out) {
  local int first;
  size_t i = get_global_id(0);
  if (get_local_id(0) == 0) first = i;
  out[i] = out[i] == get_local_id(0) ? first : 0;
}

void add(volatile global float *p, float x) {
  union { uint bits; float value; } old, sum;
  do {
    old.value = *p;
    sum.value = old.value + x;
  } while (atomic_cmpxchg((volatile global uint *)p, old.bits, sum.bits) != old.bits);
}

kernel void swap_in_helper(global float *total) {
  add(total, 1);
}

kernel void swap_read_once(global float *total) {
  float found = total[get_global_id(0) / 64], guess;
  do {
    guess = found;
    int bits = atomic_cmpxchg((volatile global int *)total, as_int(guess), as_int(guess + 1));
    found = as_float(bits);
  } while (found != guess);
}

typedef struct { long count; } Tally;

kernel void swap_in_local_member(global float *total) {
  local Tally tallies[1];
  local Tally *tally = tallies;
  if (get_local_id(0) == 0) tally->count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  long old = tally->count;
  while (atom_cmpxchg(&tally->count, old, old + 1) != old) old = tally->count;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) add(total, tally->count);
}

#define ADD(p, x) for (int old = *(p); atomic_cmpxchg(p, old, as_int(as_float(old) + x)) != old; old = *(p))

kernel void swap_in_macro(global float *total) {
  ADD((volatile global int *)total, 1);
}

kernel void swap_if_free(global int *out) {
  if (out[0] != 1) atomic_cmpxchg(out, out[0], 1);
}

kernel void swap_from_guess(global int *out) {
  int old = 0;
  while (atomic_cmpxchg(out, old, old + 1) != old) old = out[0];
}

kernel void read_on_success(global int *out) {
  int old = out[0];
  if (atomic_cmpxchg(out, old, old + 1) == old) out[get_global_id(0) + 1] = out[0]; // read_on_success
}

kernel void read_after_swap(global float *total, global int *out) {
  add(total, 1);
  out[get_global_id(0)] = total[0]; // read_after_swap
}

kernel void read_before_swap(global int *out) {
  out[get_global_id(0) + 1] = out[0]; // read_before_swap
  int old;
  do old = out[0];
  while (atomic_cmpxchg(out, old, old + 1) != old);
}

kernel void write_beside_swap(global float *total) {
  if (get_global_id(0) == 0) total[0] = 0; // write_beside_swap
  add(total, 1);
}

kernel void other_race_beside_swap(global float *total, global int *out) {
  add(total, 1);
  out[0] += 1; // other_race_beside_swap
}

kernel void between_groups(global float *total) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) total[0] += 1; // between_groups
}

kernel void eight_reads(global int *out) {
  local int tile[24];
  int l = get_local_id(0), sum = 0;
  tile[l] = l; // eight_reads
  sum += tile[(l + 1) % 16] + tile[(l + 2) % 16] + tile[(l + 3) % 16] + tile[(l + 4) % 16];
  sum += tile[(l + 5) % 16];
  sum += tile[(l + 6) % 16];
  sum += tile[(l + 7) % 16];
  sum += tile[(l + 8) % 16];
  out[get_global_id(0)] = sum;
}

kernel void wrong_fence(global int *out) {
  size_t i = get_global_id(0);
  out[i] = i; // wrong_fence
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) out[i] = out[i + 1];
}
