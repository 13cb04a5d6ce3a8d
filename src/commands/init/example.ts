/** What `bench init` writes when it is given no kernel. */
export const EXAMPLE = `description: y = a x + y, at two sizes and in three sizes of work-group.

benchmarks:
  saxpy:
    # For a kernel in a file, write \`source: saxpy.cl\` instead.
    code: |
      kernel void saxpy(float a, global const float *x, global float *y) {
        size_t i = get_global_id(0);
        y[i] = a * x[i] + y[i];
      }
    parameters: # every combination is a case
      n: [16Ki, 4Mi]
      group: [64, 128, 256]
    buffers:
      x: { type: float, length: n, fill: random, access: read }
      y: { type: float, length: n, fill: random }
    run:
      kernel: saxpy
      args: [2.0, x, y]
      global: n
      local: group
    # The work of one run gives the rates: x is read, and y is read and written.
    bytes: sizeof(x) + 2 * sizeof(y)
    flops: 2 * n
    # A case that fails a check gets no figure.
    validate:
      - y[i] == 2 * x[i] + old(y)[i]
`;
