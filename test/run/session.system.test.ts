// A session keeps its devices open, and each call must still give what a fresh one would.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { load, open, parse, plan, run } from '../../src/index.js';
import { DEVICE, ROOT, scratch } from '../support/bench.js';

const devices = DEVICE.slice(1);

const suite = (code: string, more = 'validate: out == [1]') => `benchmarks:
  k:
    code: |
      ${code}
    buffers: { out: { type: int, length: 1 }, want: { type: int, length: 1 } }
    run: { kernel: k, global: 1 }
    iterations: 1
    warmup: 0
    ${more}
`;

function inOneSession() {
  const session = open();
  onTestFinished(() => session.close());
  return async (suites) => (await run(plan(suites), { devices, session, allowPrograms: true })).cases[0];
}

test('a reference program is called anew, since it may read files of its own', async () => {
  const more = `reference: { program: [node, ref.cjs], out: [want] }\n    validate: out == want`;
  const folder = scratch({
    's.yaml': suite('kernel void k(global int *out) { *out = 1; }', more),
    'ref.cjs': `const head = "{'descr': '<i4', 'fortran_order': False, 'shape': (1,)}\\n";
      const parts = [[0x93], 'NUMPY', [1, 0, head.length, 0], head, [require('./value.json'), 0, 0, 0]];
      require('fs').writeFileSync('want.npy', Buffer.concat(parts.map((part) => Buffer.from(part))));`,
  });
  const runIn = inOneSession();
  const statuses = [];
  for (const value of ['1', '2', 'broken', '1']) {
    writeFileSync(join(folder, 'value.json'), value);
    statuses.push((await runIn(load(join(folder, 's.yaml')))).status);
  }
  expect(statuses).toEqual(['ok', 'invalid', 'error', 'ok']);
});

test('a failed build names the line where the code stands now', async () => {
  const [runIn, broken] = [inOneSession(), suite('kernel void k(global int *out) { *out = nope; }')];
  expect((await runIn(parse(broken))).message).toMatch(/:4:\d+: .*nope/);
  expect((await runIn(parse(`\n\n${broken}`))).message).toMatch(/:6:\d+: .*nope/);
});

test("headers are those of the program's present folder", () => {
  const text = suite('#include "one.h"\n      kernel void k(global int *out) { *out = ONE; }');
  const copy = (name: string, one: number) => ({
    [`${name}/s.yaml`]: `${text}    options: -I inc\n`,
    [`${name}/inc/one.h`]: `#define ONE ${one}\n`,
  });
  const cwd = scratch({
    ...copy('a', 1),
    ...copy('b', 2),
    'main.mjs': `import { load, open, plan, run } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
      const options = { devices: ${JSON.stringify(devices)}, session: open() };
      for (const folder of ['a', '../b']) {
        process.chdir(folder);
        console.log((await run(plan(load('s.yaml')), options)).cases[0].status);
      }
      await options.session.close();`,
  });
  expect(execFileSync(process.execPath, ['main.mjs'], { cwd, encoding: 'utf8' })).toBe('ok\ninvalid\n');
});
