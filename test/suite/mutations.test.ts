// BENCH_TEST_MUTATIONS=100000 runs many more.

// @module-tag long

import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { InputError } from '../../src/core/protocol/errors.js';
import { checkOnDevices, makePlan } from '../../src/pipeline/plan/plan.js';
import { checkShape } from '../../src/pipeline/suite/check-shape.js';
import { Faults } from '../../src/pipeline/suite/faults.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { readYaml } from '../../src/pipeline/suite/yaml/read-yaml.js';
import { entriesOf, type Tree, textOf } from '../../src/pipeline/suite/yaml/tree.js';
import { keyOf, pointSampler } from '../../src/worker/fills/random-data.js';
import { check, MADE_UP_DEVICE } from '../expression/support.js';
import { ROOT, scratch } from '../support/bench.js';

const COUNT = Number(process.env.BENCH_TEST_MUTATIONS ?? 400);
const TIMEOUT = 180_000 + 100 * COUNT;

const PIECES = [
  ...'[]{}(),:-!&*|>?#$%@`\'"\\.~=</\t\n é\u00a0😀',
  ...'0 -1 0.5 1e999 1000G 2**64 nan inf null true i time device device.type constructor __proto__ [] {} ""'.split(
    ' ',
  ),
  ...'float3 half random <<: $n ** << && == sum( fold( old( if( min( sizeof( count( a[ [i] [1,2]'.split(' '),
];

/** Makes a few edits of the kinds that hands make, to characters, words and lines. */
function mutate(text: string, seed: number) {
  const sampler = pointSampler(keyOf(seed, 'mutation'));
  let throws = 0;
  const below = (count: number) => Math.floor(sampler(throws++, 0) * count);
  const pick = <T>(from: T[]) => from[below(from.length)];
  let result = text;
  for (let edits = pick([1, 1, 1, 2, 4]); edits > 0; edits--) {
    const parts = result.split(pick([/(?:)/u, /\b/, /\b/, /(?<=\n)/, /(?<=: |, |\n)/]));
    const inserted = pick([[], [pick(PIECES)], [pick(PIECES)], [pick(parts)], [pick(parts)]]);
    parts.splice(below(parts.length), pick([0, 1, 1]), ...inserted);
    result = parts.join('');
  }
  return result;
}

/** Counts the inputs that `work` accepts, and lists those that end in anything but a diagnostic. */
function tryAll(samples: string[], work: (text: string) => void) {
  const outcome = { accepted: 0, crashes: [] as string[] };
  for (let seed = 0; seed < COUNT && outcome.crashes.length < 10; seed++) {
    const text = mutate(samples[seed % samples.length], seed);
    try {
      work(text);
      outcome.accepted++;
    } catch (error) {
      if (!(error instanceof InputError) || error.message === '')
        outcome.crashes.push(`seed ${seed}: ${(error as Error).stack}\n${text}`);
    }
  }
  expect(outcome.crashes).toEqual([]);
  expect(outcome.accepted).toBeGreaterThan(COUNT / 50);
  expect(outcome.accepted).toBeLessThan(COUNT);
}

/** Each benchmark as a suite of its own, without the prose, in which an edit would change nothing. */
function benchmarksIn(folder: string) {
  const files = readdirSync(folder).filter((name) => name.endsWith('.yaml'));
  return files.flatMap((file) => {
    const reviver = (key: unknown, value: unknown) => (key === 'description' ? undefined : value);
    const { benchmarks = {}, defaults } = parse(readFileSync(join(folder, file), 'utf8'), reviver, {
      merge: true,
    });
    return Object.values(benchmarks).map((each, at) =>
      stringify({ defaults, benchmarks: { each } }, { collectionStyle: at % 3 ? 'any' : 'flow' }),
    );
  });
}

test('a mutated suite gives a plan or a diagnostic', { timeout: TIMEOUT }, () => {
  const folder = scratch({ 'suites/steps.cl': '', 'suites/types.cl': '' });
  symlinkSync(join(ROOT, 'kernels'), join(folder, 'kernels'));
  const path = join(folder, 'suites/suite.yaml');
  tryAll([...benchmarksIn(join(ROOT, 'suites')), ...benchmarksIn(join(ROOT, 'test/language'))], (text) => {
    writeFileSync(path, text);
    const plan = makePlan(loadSuites([path]));
    expect(plan.count).toBeGreaterThan(0);
    const firsts = plan.spaces.flatMap((space) => space.cases().next().value ?? []);
    checkOnDevices(plan, firsts, [MADE_UP_DEVICE]);
  });
});

test('the shape of a mutated suite gets an explanation exactly where ajv refuses it', () => {
  const schema = JSON.parse(readFileSync(join(ROOT, 'schemas/suite.schema.json'), 'utf8'));
  const conforms = new Ajv({ strict: false, ownProperties: true }).compile(schema);
  const plain = (node: Tree): unknown => {
    if (node.kind === 'map')
      return Object.fromEntries(entriesOf(node).map(({ name, value }) => [name, plain(value)]));
    return node.kind === 'list' ? node.items.map(plain) : (textOf(node) ?? null);
  };
  const samples = benchmarksIn(join(ROOT, 'test/language'));
  const verdicts = new Set();
  for (let seed = 0; seed < 1000; seed++) {
    const [text, faults] = [mutate(samples[seed % samples.length], seed), new Faults()];
    const root = readYaml('suite.yaml', text, faults);
    if (faults.count > 0) continue;
    const expected = conforms(plain(root));
    checkShape(root, faults);
    expect(faults.diagnostics[0]?.message ?? '', text).not.toContain('does not follow');
    expect(faults.count === 0, text).toBe(expected);
    verdicts.add(expected);
  }
  expect(verdicts.size).toBe(2);
});

test('a mutated check gives a result or a diagnostic', { timeout: TIMEOUT }, () => {
  const checks = [
    'a[i] == b[i] + 3 * c[i] / 2',
    'b[i] == xor(uint(i * 2654435761), b[i] >> 15) % 7 || !isnan(a[i])',
    'sum(a) == sum(k, count(b), b[k] * c[k]) && max(c) >= min(1, 2.5, -a[0])',
    'all(k, 3, c[k] == fold(j, k, x, 1, ulong(x * x + j)))',
    "if(i > 0 && 'x' != 'y', a[i - 1], [1, 2.0][i & 1]) == clamp(round(a[i]) ** 2, 0, 1Ki)",
    'old(b) == [1, 2, ceil_div(sizeof(float3), 5) << 1]',
  ];
  tryAll(checks, (text) => {
    // Data may ask for a loop of any length, and only a case's timeout ends that.
    if (!text || /(sum|all|fold)\(.*(1000G|2\*\*64|\d{7})/s.test(text)) return;
    check(text, { a: ['float', [1, 0.5, Number.NaN]], b: ['uint', [1, 2, 3]], c: ['long', [-1n, 0n, 9n]] });
  });
});
