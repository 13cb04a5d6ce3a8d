import { expect, test } from 'vitest';
import { runSuite } from '../support/bench.js';

const tiled = (keys: string) => `
benchmarks:
  b:
    code: |
      #undef TILE
      #define TILE \\
        (16 /* a comment
        that goes on */ + 1) // and /* another
      #define TILES 3
      kernel void k(global int *y) { y[get_global_id(0)] = TILE * TILES + __LINE__ * get_global_id(0); }
    parameters: { TILE: [4, 8] }
    ${keys}
    buffers: { y: { type: int, length: 8 } }
    run: { kernel: k, global: 8 }
    iterations: 2
    validate: y[i] == TILE * 3 + 10 * i`;

test('`redefines` sweeps a macro that the source defines, and `defines` leaves the source as it is', async () => {
  expect((await runSuite(tiled('redefines: [TILE]'))).cases).toMatchObject([
    { validated: true },
    { validated: true },
  ]);
  expect((await runSuite(tiled('defines: [TILE]'))).cases).toMatchObject([
    { status: 'invalid' },
    { status: 'invalid' },
  ]);
  await expect(runSuite(tiled('redefines: { TIEL: 4 }'))).rejects.toThrow(
    'the source has no `#define TIEL` to replace',
  );
});

test("a kernel runs although its siblings need another vendor's built-ins", async () => {
  const { cases } = await runSuite(`
defaults:
  code: |
    #define SHUFFLE(x) acme_shuffle(x)
    typedef struct { int a; } Pair;
    static inline int helper(int x) { return SHUFFLE(x); }
    __attribute__((reqd_work_group_size(4, 1, 1)))
    kernel void through(global int *y) {
      #define GAIN 3
      y[get_global_id(0)] = helper(1); // not }
    }
    kernel void direct(global int *y) { y[0] = CLK_ACME_FENCE; }
    kernel void plain(global int *y) { int helper = GAIN;
    #ifdef ACME
      y[0] = acme_shuffle(1);
    #endif
      y[get_global_id(0)] = helper * get_global_id(0); /* no acme_shuffle */ }
  buffers: { y: { type: int, length: 8 } }
  iterations: 2
  validate: y[i] == 3 * i
benchmarks:
  plain: { run: { kernel: plain, global: 8, local: 8 } }
  through: { run: { kernel: through, global: 8 } }
  direct: { run: { kernel: direct, global: 8 } }`);
  expect(cases).toMatchObject([
    { validated: true },
    { status: 'error', message: expect.stringContaining('acme_shuffle') },
    { status: 'error', message: expect.stringContaining('CLK_ACME_FENCE') },
  ]);
  expect(cases[0].warnings.map(({ code }) => code)).not.toContain('compiler');
});
