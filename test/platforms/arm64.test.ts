import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hosts } from '../hosts/sshd.js';
import { bench, ROOT, scratch } from '../support/bench.js';

/** Between them, these pass every kind of value through koffi: scalars, vectors, local memory, images and host memory. */
const SUITE = `
defaults:
  code: |
    kernel void scale(global const float *a, global float *b, float by, ulong add, short2 more, local float *held) {
      held[get_local_id(0)] = a[get_global_id(0)];
      b[get_global_id(0)] = by * held[get_local_id(0)] + (add >> 40) + more.y;
    }
  warmup: 0
  iterations: 2
benchmarks:
  arguments:
    parameters: { by: [3, 4] }
    buffers:
      a: { type: float, length: 64, fill: random, access: read }
      b: { type: float, length: 64 }
    run: { kernel: scale, args: [a, b, by, 2 ** 41, 5, { local: 64 }], global: 64, local: 16 }
    validate: b[i] == 3 * a[i] + 7
  copies:
    timer: host
    buffers:
      host: { type: half4, length: 16, fill: random, memory: host }
      picture: { type: half4, image: [4, 4] }
      back: { type: half4, length: 16, memory: pinned }
    run: [{ copy: host, to: picture }, { copy: picture, to: back }]
    validate: back == host
`;

test('a small suite validates on an arm64 host that lacks the binding, and its wrong case does not', async () => {
  const node = `NODE_PATH= exec '${join(ROOT, 'test/platforms/arm64/node')}' "$@"`;
  const { env } = hosts({ board: { programs: { node } } });
  const args = ['run', 'suite.yaml', '--on', 'board', '--rounds', '1', '--timeout', '5m', '--json'];
  const { stdout, stderr } = await bench(args, { cwd: scratch({ 'suite.yaml': SUITE }), env });
  expect(stdout, stderr).not.toBe('');
  const { cases, run } = JSON.parse(stdout);
  expect(run.host.os).toContain('aarch64');
  expect(cases).toMatchObject([{ validated: true }, { status: 'invalid' }, { validated: true }]);
});
