import { expect, test } from 'vitest';
import { bench } from './support/bench.js';

test('the unit tier finds no device and no Oclgrind, whatever is installed', async () => {
  expect(await bench(['devices', '--json'])).toMatchObject({ code: 3, stdout: '[]\n' });
  expect(await bench(['check', 'vector-add'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('needs Oclgrind'),
  });
});
