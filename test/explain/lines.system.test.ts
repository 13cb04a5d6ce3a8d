// The simulator's part of `bench explain`, on PoCL.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explanationOf } from '../../src/commands/explain/explain.js';
import { findSimulator } from '../../src/commands/explain/simulator.js';
import { runPlan } from '../../src/pipeline/execute/run.js';
import { makePlan } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { bench, DEVICE, ROOT, scratch } from '../support/bench.js';
import { shared } from '../support/running.js';
import { CARD } from './support.js';

const DEMAND = { commands: 1, upload: 0, download: 0, pageable: 0, usesMemory: true, lanes: false };
const here = (name: string) => join(ROOT, 'test/explain', name);

/** The profiles are PoCL's. Each case is explained as if it had taken a second on a card. */
async function profiled(suite: string) {
  const inspect = { simulator: findSimulator() };
  expect(inspect.simulator).toHaveProperty('path');
  const { cases } = await runPlan(makePlan(loadSuites([here(suite)]), {}), {
    devices: [DEVICE[1]],
    rounds: 1,
    inspect,
  });
  return (benchmark: string, parameters = {}) => {
    const result = cases.find(
      (each) =>
        each.benchmark === benchmark &&
        Object.entries(parameters).every(([name, value]) => each.parameters[name] === value),
    );
    expect(result.status, result.message).toBe('ok');
    const slow = { ...result, time: { ...result.time, median: 1e9 } };
    const explain = explanationOf({ result: slow, device: { ...CARD, computeUnits: 1 }, demand: DEMAND });
    return { ...result, explain, simulation: result.profiles[0].simulation };
  };
}

describe('slow kernels and their mended forms', () => {
  const pairs = shared(() => profiled('pairs.yaml'));
  // Only NVIDIA's assembler tells that an array is in memory.
  const marks = readFileSync(here('pairs.cl'), 'utf8')
    .split('\n')
    .map((text, at) => [...(/\S +\/\/ (\w+): ([\w-]+)$/.exec(text)?.slice(1) ?? []), at + 1])
    .filter(([, code]) => code && code !== 'private-array');

  test('there are at least fifteen', () => expect(marks.length).toBeGreaterThanOrEqual(15));

  test.each(marks)(
    '%s: the first advice is %s at line %i, and the mended form does not get it',
    async (name, code, line) => {
      const [slow, mended] = await Promise.all(
        [0, 1].map(async (value) => (await pairs())(name, { mended: value })),
      );
      expect(slow.explain.advice[0]).toMatchObject({
        code,
        line,
        excerpt: expect.stringContaining(`// ${name}`),
      });
      expect(mended.explain.advice.map((each) => each.code)).not.toContain(code);
    },
    180_000,
  );

  test.each([
    ['transpose', '8.0 times the sectors', 'tile through local memory'],
    ['swapped', '8.0 times the sectors', 'swap the dimensions 0 and 1'],
    ['field', '8.0 times the sectors', 'array of its own'],
    ['stretches', '8.0 times the sectors', 'step on by their number'],
    ['tile', '32-way', 'pad each row'],
    ['branch', '50% of the lanes', 'go the same way'],
    ['histogram', '65,536 atomics go to 256 places', 'one atomic of the total'],
  ])(
    '%s has its figure and its own remedy',
    async (name, finding, remedy) => {
      expect((await pairs())(name, { mended: 0 }).explain.lines[0]).toMatchObject({
        finding: expect.stringContaining(finding),
        remedy: expect.stringContaining(remedy),
      });
    },
    180_000,
  );

  // The H100's counters gave these figures for one request of a warp.
  test.each([
    ['bins', 0, 54, 'passes', 8],
    ['alone', 0, 99, 'passes', 1 / 4],
    ['filter', 1, 109, 'sectors', 128],
  ])(
    '%s is served 16 bytes at a time, as on a card',
    async (name, mended, line, count, expected) => {
      const { lines } = (await pairs())(name, { mended }).simulation;
      const [access] = lines.find((each) => each.line === line).accesses;
      expect(access[count] / access.requests).toBe(expected);
    },
    180_000,
  );

  test('vectors that are too wide have their own remedy', async () => {
    const { lines } = (await pairs())('filter', { mended: 1 }).explain;
    expect(lines.find(({ code }) => code === 'uncoalesced').remedy).toContain('at most 16 bytes');
  }, 180_000);

  test("the lines' shares add up, and the line at fault has the most", async () => {
    const { source, lines } = (await pairs())('tile', { mended: 0 }).explain;
    expect(source.reduce((total, { share }) => total + share, 0)).toBeCloseTo(1, 2);
    expect(source.toSorted((a, b) => b.share - a.share)[0].line).toBe(lines[0].line);
  }, 180_000);
});

describe('counted work', () => {
  const counts = shared(() => profiled('counts.yaml'));
  const workOf = async (name: string) => (await counts())(name).explain.work;

  test('a loop far too long to simulate is counted exactly, and so are the lines after it', async () => {
    const { operations, touched } = await workOf('long');
    expect(operations.fp32).toBe(1024 * 2 * 300 * 1001);
    expect(touched).toEqual({ read: 4096, written: 4096 });
  });

  test('work-items whose sampled loops differ by a turn stay side by side', async () => {
    const { explain, work } = (await counts())('strided');
    expect(explain.lines).toEqual([]);
    expect(explain.work.moved.global / work.bytes).toBeCloseTo(1, 2);
  });

  test('a kernel meets what the steps before it left', async () => {
    const { profiles } = (await counts())('handed');
    expect(profiles.map(({ kernel, simulation }) => [kernel, simulation.work.operations.fp32])).toEqual([
      ['sevens', undefined],
      ['repeat', 1024 * 2 * 7],
    ]);
  });

  test('many launches of a kernel are sampled and added up', async () => {
    expect((await workOf('launches')).operations.fp32).toBe(100 * 1024 * 2 * 3);
  });

  test('what all groups share is touched once', async () => {
    const { touched, moved } = await workOf('table');
    expect([touched.read, moved.global]).toEqual([64, 2 * 4 * 65536]);
  });

  test('images, samplers, views, structs and local arguments reach the simulator', async () => {
    const { operations, moved } = await workOf('kinds');
    expect(operations.fp32).toBeGreaterThanOrEqual(1024 * 2 * (5 + 3 + 2));
    expect(operations.fp32).toBeLessThan(1024 * 2 * (5 + 3 + 2 + 1));
    expect(moved).toMatchObject({ image: 1024 * 16, local: 2 * 1024 * 4 });
  });

  test('groups that differ much give no bound, and say so', async () => {
    const { explain } = (await counts())('uneven');
    expect(explain.work.error).toBeGreaterThan(0.15);
    expect(explain).toMatchObject({
      bound: 'unknown',
      unjudged: [{ bound: 'memory' }, { bound: 'arithmetic' }],
    });
    expect(explain.unjudged[0].why).toContain('differ too much');
  });

  test('groups that all did nothing give no estimate', async () => {
    expect((await counts())('guarded').explain.bound).toBe('unknown');
  });

  test('a switch on two bits takes each way as often, also in OpenCL C 3.0', async () => {
    expect((await workOf('choice')).operations).toEqual({ fp32: 256 * 21, special: 256 });
  });

  test('groups that go round a small part of a buffer touch about that part', async () => {
    expect((await workOf('ring')).touched.read / 65536).toBeCloseTo(1, 0);
  });

  test('a loop that cannot be sampled leaves the work uncounted, and still shows its lines', async () => {
    const { explain } = (await counts())('endless');
    expect([explain.work, explain.lines[0].code]).toEqual([undefined, 'slow-arithmetic']);
  });

  test("a kernel is simulated although its sibling needs a vendor's built-in", async () => {
    expect((await workOf('sibling')).operations).toEqual({ fp32: 1024 });
  });

  test('a kernel that Oclgrind cannot build keeps its figure, and says why', async () => {
    expect((await counts())('foreign').profiles[0].notSimulated).toMatch(/counts.yaml:\d+.*only for PoCL/);
  });
});

describe('the command', () => {
  const SUITE = `
defaults:
  code: |
    kernel void add(global const float *a, global float *c, int w) {
      int p = get_global_id(0) * w + get_global_id(1);
      c[p] = a[p] + 1; // <b>&
    }
  let: { w: 512 }
  buffers: { a: { type: float, length: 512 * 512, fill: random, access: read }, c: { type: float, length: count(a), scratch: true } }
  run: { kernel: add, global: [512, 512], local: [64, 1] }
  iterations: 3
benchmarks:
  right: { bytes: 2 * sizeof(a), parameters: { spare: [1, 2] } }
  doubled: { bytes: 4 * sizeof(a) }
  meant: { bytes: sizeof(a), expect: work }
  prime: { let: { w: 1 }, run: { kernel: add, global: 262139 } }
`;
  const explain = async (env = {}, ...flags: string[]) => {
    const cwd = scratch({ 'suite.yaml': SUITE });
    const ended = await bench(['explain', 'suite.yaml', '--rounds', '1', '-o', 'out', ...DEVICE, ...flags], {
      cwd,
      env,
    });
    expect(ended.code, ended.stderr).toBe(0);
    const read = (name: string) => readFileSync(join(cwd, 'out', name), 'utf8');
    return { ...ended, page: read('report.html'), cases: JSON.parse(read('results.json')).cases };
  };

  test('it shows the line, warns of declared work that is far off, and annotates every case', async () => {
    const { stdout, page, cases } = await explain({}, '--counters');
    expect(stdout).toMatch(
      /try +swap the dimensions.*\n.*8\.0 times.*\n +suite.yaml:6 \| c\[p\] = a\[p\] \+ 1;/,
    );
    expect(stdout).toContain("No counters for `add`: they need NVIDIA's driver.");
    expect(cases.map(({ warnings }) => warnings.some(({ code }) => code === 'work'))).toEqual([
      false,
      false,
      true,
      false,
      false,
    ]);
    expect(cases.at(-1).explain.advice[0]).toMatchObject({
      code: 'group-size',
      remedy: expect.stringContaining('pad the global size'),
    });
    expect(page.match(/\/\/ &lt;b&gt;&amp;/g)).toHaveLength(5);
  }, 120_000);

  test('without a compiler it does the rest, and says what to install', async () => {
    const { stdout, cases } = await explain({ CXX: 'no-such-compiler' }, '--filter', 'doubled');
    expect(stdout).toMatch(/No simulation of `add`: .*liboclgrind-dev/);
    expect(cases[0].explain).toMatchObject({ bound: 'memory', unjudged: [{ bound: 'arithmetic' }] });
  }, 120_000);
});
