import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/bench.js';

test('no page starts `bench` by a command that would fetch an unrelated package of that name', () => {
  const pages = [
    'README.md',
    'CONTRIBUTING.md',
    ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
  ];
  const fetching = /\b(npx|bunx|npm (exec|x)|dlx)\s+(-\S*\s+)*(opencl-)?bench\b/;
  const texts = pages
    .filter((page) => page.endsWith('.md'))
    .map((page) => readFileSync(join(ROOT, page), 'utf8'));
  expect(texts.flatMap((text) => text.split('\n').filter((line) => fetching.test(line)))).toEqual([]);
  expect(texts.join('')).toContain('node_modules/.bin/bench compare --against');
});
