import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { cacheFolder, keep, recall } from '../../src/core/cache/user-cache.js';
import { results, timed } from '../report/made-up.js';
import { viewOf } from '../report/views.js';
import { scratch } from '../support/bench.js';
import { CARD } from './support.js';

afterEach(() => vi.unstubAllEnvs());

test('a kept file that something else has changed counts as absent', () => {
  vi.stubEnv('XDG_CACHE_HOME', scratch());
  keep('limits', ['card'], CARD.limits);
  expect(recall('limits', ['card'])).toEqual(CARD.limits);
  const folder = join(cacheFolder(), 'limits');
  const file = join(folder, readdirSync(folder)[0]);
  const edited = readFileSync(file, 'utf8').replace(/"memory":\[.*?\]/, '"memory":7');
  for (const text of [edited, '{"memory":7}', '{}', '[]', '"x"', 'null', '{"dig']) {
    writeFileSync(file, text);
    expect([text, recall('limits', ['card'])]).toEqual([text, undefined]);
  }
});

test('a report has the limits of all the files of a device, in whichever order they come', () => {
  const fileWith = (limits, benchmark) =>
    results([timed({}, 9, { benchmark })], { devices: [{ ...CARD, limits }] });
  const files = [fileWith(CARD.limits, 'late'), fileWith({ arithmetic: { fp32: 50e12 } }, 'early')];
  expect(viewOf(files).facts).toEqual(viewOf(files.slice(0, 1)).facts);
  expect(viewOf(files.toReversed()).facts).toEqual(viewOf(files).facts);
});

test('a run from before the probe has the limits of a later one, unless the driver differs', () => {
  const fileWith = (facts) => results([timed({}, 9)], { devices: [{ ...CARD, ...facts }] });
  const { facts } = viewOf([{ limits: undefined }, { limits: undefined, driver: '0' }, {}].map(fileWith));
  expect(facts.find(({ name }) => name === 'Limit of main memory').values).toEqual([
    '2,000 GB/s',
    '',
    '2,000 GB/s',
  ]);
});
