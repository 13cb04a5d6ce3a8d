import { expect, test } from 'vitest';
import type { CaseResult, MeasuredCase } from '../../src/core/stored/results.js';
import { renderComparison } from '../../src/pipeline/report/render-comparison.js';
import { compare } from '../../src/pipeline/verdicts/compare.js';
import { buffers, failed, rated, results, run, sampled, timed } from '../report/made-up.js';

const judge = (base: CaseResult, next: CaseResult, threshold?: number) =>
  compare(results([base]), results([next]), { threshold }).cases[0];
const base = timed({}, 1000);

test.each([
  [2000, 'slower'],
  [1030, 'slower'],
  [1005, 'same'],
  [1000, 'same'],
  [970, 'faster'],
])('steady rounds of 1000 ns against %d ns are %s', (time, verdict) => {
  const entry = judge(base, timed({}, time));
  expect(entry).toMatchObject({ verdict, ratio: time / 1000 });
  expect(entry?.interval?.low).toBeLessThan(time / 1000);
  expect(entry?.interval?.high).toBeGreaterThan(time / 1000);
});

test('many tight samples do not outweigh rounds that disagree', () => {
  const rounds = (times: number[]) =>
    sampled(
      {},
      times.map((time) => Array(200).fill(time)),
    );
  expect(judge(rounds([900, 1200, 1000, 800, 1100]), rounds([1300, 950, 1150, 1250, 1000]))).toMatchObject({
    verdict: 'unclear',
    reason: expect.stringContaining('rounds vary'),
  });
});

test.each<[Partial<MeasuredCase>, string]>([
  [{ timer: 'host' }, 'the timer differs (device → host)'],
  [{ statistic: 'min' }, 'the statistic differs'],
  [{ batch: 8 }, 'the batch differs (1 → 8)'],
  [{ cache: 'cold' }, 'the cache state differs (warm → cold)'],
  [buffers(64), 'the buffer sizes differ (32 bytes → 64 bytes)'],
  [{ sizes: { ...buffers(32).sizes, launches: [{ kernel: 'k', global: [8] }] } }, 'the launch sizes differ'],
  [{ rounds: [15] }, 'fewer than two rounds'],
  [{ samples: { device: [], host: [], enqueue: [] } }, 'fewer than two rounds'],
])('%j is unclear however large the change', (change, reason) => {
  expect(judge(timed({}, 1000, buffers(32)), timed({}, 5000, { ...buffers(32), ...change }))).toMatchObject({
    verdict: 'unclear',
    reason: expect.stringContaining(reason),
    regression: false,
  });
});

const launched = (time: number, global: number, local: number, steps = 1, work = {}) =>
  timed({}, time, {
    work,
    sizes: {
      buffers: { a: 32 * steps },
      launches: [{ kernel: 'k', global: [global], local: [local] }],
      steps,
    },
  });

test('another work-group size is judged and noted, and so are other launches for the same declared work', () => {
  expect(judge(launched(1000, 512, 256), launched(5000, 512, 64))).toMatchObject({
    verdict: 'slower',
    notes: ['the launch sizes differ (512/256 → 512/64)'],
  });
  const inTwo = (work) => judge(launched(1000, 512, 64, 1, { items: 512 }), launched(5000, 256, 64, 2, work));
  expect(inTwo({ items: 512 })).toMatchObject({ verdict: 'slower', regression: true });
  expect(inTwo({ items: 512 }).notes).toContain('the number of steps differs (1 → 2)');
  expect(inTwo({ items: 256 })).toMatchObject({ verdict: 'unclear' });
  expect(inTwo({}).reason).toContain('declare it on both sides');
});

test('steady rounds on a busy machine are unclear, since some samples still ran at full speed', () => {
  const busy = (k: number, fastest: number) =>
    sampled(
      { k },
      [2000, 2010, 1990].map((time) => [time, fastest, time]),
    );
  const quiet = results([1, 2, 3].map((k) => timed({ k }, 1000)));
  const disturbed = results([busy(1, 1000), busy(2, 1100), busy(3, 1980)]);
  for (const { cases } of [compare(quiet, disturbed), compare(disturbed, quiet)]) {
    expect(cases).toMatchObject(
      Array(3).fill({ verdict: 'unclear', reason: expect.stringContaining('disturbed') }),
    );
  }
  const slower = results([1, 2, 3].map((k) => busy(k, 1700)));
  expect(compare(quiet, slower).cases).toMatchObject(Array(3).fill({ verdict: 'slower' }));
});

test("of two runs on a CPU, a change must be thrice the slower one's gap to its fastest sample, or 80%", () => {
  const onCpu = (time: number, gap: number) => ({
    ...sampled(
      {},
      [time, time * 1.001, time * 0.999].map((each) => [each, each / gap, each]),
    ),
    cores: 2,
  });
  const verdict = (time: number, gap: number) => judge(onCpu(1000, gap), onCpu(time, gap)).verdict;
  expect([verdict(1140, 1.05), verdict(1180, 1.05)]).toEqual(['unclear', 'slower']);
  expect([verdict(1750, 1.24), verdict(1850, 1.24)]).toEqual(['unclear', 'slower']);
  expect(judge(onCpu(1140, 1.05), onCpu(1000, 1.01)).verdict).toBe('unclear');
});

test('two fast rounds do not carry the verdict by giving most of the samples', () => {
  const rounds = [1000, 990, 1010].map((time) => [time]).concat([Array(9).fill(400), Array(9).fill(405)]);
  expect(judge(base, sampled({}, rounds))).toMatchObject({ verdict: 'unclear', ratio: 0.405 });
});

test('on a machine that was overloaded in both runs, only a large change is believed', () => {
  const overloaded = (time: number) =>
    sampled(
      {},
      [0.99, 1, 1.01].map((luck) => [time * luck, time / 1.4, time * luck]),
    );
  expect([1300, 2000].map((time) => judge(overloaded(1000), overloaded(time))?.verdict)).toEqual([
    'unclear',
    'slower',
  ]);
});

test('a time of zero has no ratio', () => {
  expect(judge(timed({}, 0), base)).toMatchObject({ verdict: 'unclear', ratio: null });
});

test('a changed source is noted and still judged; unequal sizes get the ratio of their rates', () => {
  const changed = judge(timed({}, 1000, { sourceHash: 'a' }), timed({}, 2000, { sourceHash: 'b' }));
  expect(changed).toMatchObject({ verdict: 'slower', notes: ['kernel source changed'] });
  expect(judge(rated({}, 5, buffers(1)), rated({}, 10, buffers(2)))?.notes).toEqual([
    "its rate in B/s is 2.00× the base's",
  ]);
});

test('a regression is a slowdown past the threshold, or a new failure', () => {
  const next = [timed({}, 1100), timed({}, 1030), failed({}, 'invalid', 'no'), failed({}, 'skipped', 'no')];
  expect(next.map((each) => judge(base, each, 0.05)?.regression)).toEqual([true, false, true, false]);
  expect(judge(failed({}, 'crashed', 'no'), failed({}, 'crashed', 'no'))?.regression).toBe(false);
});

test('cases match whatever the order of their parameters; the rest are added or removed', () => {
  const { cases, added, removed } = compare(
    results([timed({ a: 1, b: 2 }, 9), timed({ a: 2, b: 2 }, 9)]),
    results([timed({ b: 2, a: 1 }, 9), timed({ a: 3, b: 2 }, 9)]),
  );
  expect([cases, added, removed].map((list) => list.map(({ parameters }) => parameters.a))).toEqual([
    [1],
    [3],
    [2],
  ]);
});

test('devices pair by id, as the only ones, or as told', () => {
  const on = (...ids: string[]) => results(ids.map((device) => timed({}, 9, { device })));
  const ids = (...args: Parameters<typeof compare>) =>
    compare(...args).devices.map((pair) => `${pair.base.id}>${pair.new.id}`);
  expect(ids(on('x', 'y'), on('y', 'z'))).toEqual(['y>y']);
  expect(ids(on('x'), on('z'))).toEqual(['x>z']);
  expect(ids(on('x', 'y'), on('y', 'z'), { pairs: [['x', 'Device z']] })).toEqual(['x>z']);
  expect(() => ids(on('x', 'y'), on('z'))).toThrow('--pair');
  expect(() => ids(on('x', 'y'), on('z'), { pairs: [['Device', 'z']] })).toThrow('more than one device');
});

test('every format gives the regression, its interval and the notices', () => {
  const comparison = compare(
    results([base, timed({ k: 1 }, 9)]),
    results(
      [
        timed({}, 1100, { warnings: [{ code: 'hot', message: 'it throttled', remedy: 'cool it' }] }),
        failed({ k: 1 }, 'error', 'first\nsecond'),
      ],
      { run: run({ complete: false }) },
    ),
  );
  for (const format of ['terminal', 'markdown', 'html'] as const) {
    const text = renderComparison(comparison, { format });
    expect(text).toMatch(/2 regressions/);
    expect(text).toMatch(/\+10\.0%.*\+9\.\d% to \+10\.\d%/);
    expect(text).toMatch(/first\n *second/);
    expect(text).toMatch(/it throttled[\s\S]*cool it/);
    expect(text).toContain('The new run is incomplete.');
  }
  expect(JSON.parse(renderComparison(comparison, { format: 'json' }))).toEqual(comparison);
});
