/** Two kernels with more local memory than a device has, around one with little. */
export function localKernels(floats: string) {
  const reverse = (name: string, size: string) => `
kernel void ${name}(global int *a) {
  local int held[${size}];
  held[a[get_local_id(0)] % (${size})] = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  a[get_local_id(0)] = held[63 - get_local_id(0)];
}`;
  return reverse('large', floats) + reverse('small', '64') + reverse('larger', `2 * ${floats}`);
}

export const LOCAL_SUITE = `
defaults:
  source: local.cl
  buffers: { a: { type: int, length: 64, fill: i, reset: true } }
  iterations: 2
  validate: a[i] == 63 - i
benchmarks:
  large: { run: { kernel: large, global: 64, local: 64 } }
  small: { run: { kernel: small, global: 64, local: 64 } }
  larger: { run: { kernel: larger, global: 64, local: 64 } }
`;
