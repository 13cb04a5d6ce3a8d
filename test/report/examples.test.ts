import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, ROOT, scratch } from '../support/bench.js';

test('the example results make one report, with a column for each of their four devices', async () => {
  const folder = join(ROOT, 'reports/examples');
  const cwd = scratch();
  const files = readdirSync(folder).map((name) => join(folder, name));
  const { code, stderr } = await bench(['report', ...files, '--out', 'examples.html'], { cwd });
  expect(code, stderr).toBe(0);
  const head = /<thead>.*?<\/thead>/s.exec(readFileSync(join(cwd, 'examples.html'), 'utf8'))?.[0];
  expect(Array.from(head.matchAll(/<\/span> ([^<]*)/g), ([, name]) => name).sort()).toEqual([
    'Intel Xeon Processor',
    'NVIDIA H100 80GB HBM3',
    'NVIDIA H200',
    'pthread-skylake-avx512-Intel Xeon Processor',
  ]);
});
