import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { comparisonView } from '../../src/pipeline/report/view/comparison.js';
import { readResults } from '../../src/pipeline/results/read.js';
import { compare } from '../../src/pipeline/verdicts/compare.js';
import { ROOT } from '../support/bench.js';
import { awkward, nights, timed } from './made-up.js';
import { viewOf } from './views.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

function fieldsIn(value: unknown): string[] {
  if (Array.isArray(value)) return [...new Set(value.flatMap(fieldsIn))];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, each]) => [name, ...fieldsIn(each)]);
}

test('a view has no field but those that the manual lists or a shipped template uses', () => {
  const example = (name: string) => readResults(join(ROOT, 'reports/examples', `${name}.json`));
  const history = nights([100, 100, 200], (time) => [timed({}, time)]);
  const views = [
    viewOf([example('h100-matmul'), example('h200-matmul'), example('pocl-matmul')]),
    viewOf([awkward()]),
    viewOf(history),
    comparisonView(compare(history[1], history[2])),
  ];
  const templates = readdirSync(join(ROOT, 'reports'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.hbs'))
    .flatMap((name) => read(`reports/${name}`).match(/\{\{[^!>].*?\}\}/g));
  const known = new Set([...read('docs/templates.md').match(/`\w+\??`/g), ...templates].join().match(/\w+/g));
  // The terminal's layout is code, and reads a cell's `style`.
  expect(fieldsIn(views).filter((name) => !known.has(name))).toEqual(['style']);
});
