import { expect, test } from 'vitest';
import { guessInteger, guessShape } from '../../src/commands/init/guess-shape.js';
import { KernelText } from '../../src/commands/init/kernel-text.js';

test('a leading dimension makes the buffers matrices, although only a helper multiplies by it', () => {
  const text = new KernelText('kernel void k(int a_ld, int field) { load(a_ld, field); }', 'k');
  const element = { scalar: 'int', width: 1 } as const;
  const parameters = [{ name: 'a_ld', type: 'int', space: 'private', layout: { bytes: 4, element } }];
  expect(['a_ld', 'field'].map((name) => guessInteger(name, element, text))).toEqual(['n', '1']);
  expect(guessShape({ name: 'k', parameters }, text, 0).order).toBe(2);
});
