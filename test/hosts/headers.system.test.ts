// A host must build from the files that were sent, and never from its own.

import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { hosts } from './sshd.js';

const suite = (header: string, options = '') => `
benchmarks:
  k:
    code: |
      #include "${header}"
      kernel void k(global int *y) { *y = K; }
    options: "${options}"
    buffers: { y: { type: int, length: 1 } }
    run: { kernel: k, global: 1 }
    iterations: 2
    validate: y == [2]
`;

async function statusOn(made, cwd: string) {
  const { stdout, stderr } = await bench(
    ['run', 's.yaml', '--on', 'box', '--rounds', '1', '--json', ...DEVICE],
    { cwd, env: made.env },
  );
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout).cases[0].status;
}

test('whole paths in options and in headers lead to what was sent, also after a copy was changed', async () => {
  const [made, cwd] = [
    hosts({ box: {} }),
    scratch({ 'empty/.keep': '', 'k.h': '#define K 2\n', 'common/a.h': '' }),
  ];
  writeFileSync(join(cwd, 'common/a.h'), `#include "${cwd}/k.h"\n`);
  writeFileSync(join(cwd, 's.yaml'), suite('../common/a.h', `-I ${cwd}/empty`));
  expect(await statusOn(made, cwd)).toBe('ok');
  const sent = readdirSync(made.cache('box'), { recursive: true, encoding: 'utf8' });
  const copy = (name: string) =>
    join(
      made.cache('box'),
      sent.find((path) => path.endsWith(name)),
    );
  expect(readFileSync(copy('common/a.h'), 'utf8')).toContain(copy('/k.h'));
  writeFileSync(copy('/k.h'), '#define K 3\n');
  expect(await statusOn(made, cwd)).toBe('ok');
});

test('`..` from a linked folder does not lead to a namesake', async () => {
  const cwd = scratch({
    's.yaml': suite('inc/a.h'),
    'real/inc/a.h': '#include "../k.h"\n',
    'real/k.h': '#define K 3\n',
    'k.h': '#define K 2\n',
  });
  symlinkSync('real/inc', join(cwd, 'inc'));
  expect(await statusOn(hosts({ box: {} }), cwd)).not.toBe('ok');
});
