// The evidence for the flags of the commands that take suites.

import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratch } from '../support/bench.js';
import { repository } from '../support/git.js';
import { asks, type Evidence, exits, type Mode, ON, prints, refused, type Trial, writes } from './trial.js';

const defaults = (cost: number) => `
name: s
defaults:
  code: "kernel void k(global int *a) { a[get_global_id(0)] = 1; }"
  parameters: { n: [1, 2] }
  let: { cost: ${cost} }
  buffers: { a: { type: int, length: 4 } }
  run: { kernel: k, args: [a], global: 4 }
  validate: a[i] == 1
  iterations: 2
  warmup: 0
`;

const suite = (cost: number) => `${defaults(cost)}benchmarks:
  first: {}
  picky: { parameters: { n: 3 }, requires: n < 3 }
`;

export const FILES = {
  's.yaml': suite(1),
  'slow.yaml': suite(2),
  'fewer.yaml': `${defaults(1)}benchmarks: { first: { parameters: { n: 1 } } }`,
  'space.yaml': `${defaults(1)}benchmarks: { first: { parameters: { n: { from: 1, to: 12 } }, metrics: { size: { value: n, better: higher } } } }`,
  'program.yaml': `${defaults(1)}benchmarks:
  first:
    parameters: { n: 1 }
    buffers: { b: { type: int, length: 4, fill: 1 }, c: { type: int, length: 4 } }
    reference: { program: [cp, b.npy, c.npy], in: b, out: c }
    validate: a[i] == c[i]
`,
  'unfit.yaml': `${defaults(1)}benchmarks: { first: { requires: n < 2, buffers: { a: { length: 4 / n / n / n } } } }`,
  'work.yaml': `${defaults(1)}benchmarks: { first: { bytes: 16 } }`,
  'endless.yaml': `${defaults(1).replace('{ a[', '{ while (*(volatile global int *)a != 7); a[')}benchmarks: { first: { timeout: 0.2s } }`,
  't.hbs': 'my own template',
};

let committed: string | undefined;

/** The suites `slow` and `fewer` were committed while they were like `s`. */
function inRepository() {
  committed ??= repository({ ...FILES, 'slow.yaml': suite(1), 'fewer.yaml': suite(1) });
  const cwd = scratch();
  cpSync(committed, cwd, { recursive: true });
  for (const name of ['slow.yaml', 'fewer.yaml']) writeFileSync(join(cwd, name), FILES[name]);
  return cwd;
}

const folder = () => scratch(FILES);
const sizes = (is: number[]) => asks(({ values }) => values.n, is);

/** `lineFor` gives the mode's command line for a suite. */
function measuring(lineFor: (suite: string) => string): Record<string, Evidence> {
  return {
    '--set': { value: 'n=1', ...sizes([1]) },
    '--filter': { value: 'picky', ...sizes([]) },
    '--ignore-requires': sizes([1, 2, 3]),
    '--device': { value: 'cpu', ...asks(({ device }) => device, ['b']) },
    ...ON,
    '--seed': { value: '7', ...asks(({ seed }) => seed, [7]) },
    '--timeout': { value: '9s', ...asks(({ timeout }) => timeout, [9e9]) },
    '--allow-programs': { line: lineFor('program.yaml'), ...exits(0) },
  };
}

function running(command: string): Record<string, Evidence> {
  const usual = `${command} s.yaml -o out`;
  return {
    ...measuring((name) => `${command} ${name}`),
    '--out': { value: 'mine', line: `${command} s.yaml`, ...writes('mine/results.json') },
    '--force': { after: [usual], ...exits(0) },
    '--resume': { value: 'out', after: [usual], sees: ({ code, calls }) => [code, calls], is: [0, []] },
    '--rounds': { value: '3', sees: ({ results }) => results().run?.rounds, is: 3 },
    '--energy': prints('does not tell its energy', 'stderr'),
    '--label': { value: 'mine', sees: ({ results }) => results().run?.label, is: 'mine' },
    '--timings': prints('start-up', 'stderr'),
    '--json': prints(/^\{/),
  };
}

const SHARD = {
  value: '1/3',
  sees: ({ calls }: Trial) => new Set(calls.map(({ values }) => values.n)).size,
  is: 1,
};
const EVERY_CASE = {
  '--shard': SHARD,
  '--dump': {
    value: 'dumped',
    sees: ({ calls }: Trial) => calls[0].dump,
    is: expect.stringContaining('dumped'),
  },
};

const SLURM_VALUES = {
  '--shards': ['2', '--array=1-2'],
  '--partition': ['big', '#SBATCH --partition=big'],
  '--nodelist': ['n1', '#SBATCH --nodelist=n1'],
  '--gres': ['gpu:1', '#SBATCH --gres=gpu:1'],
  '--constraint': ['fast', '#SBATCH --constraint=fast'],
  '--sbatch': ['--exclusive', '#SBATCH --exclusive'],
};
const TASK_VALUES = {
  '--set': ['n=1', '--set=n=1'],
  '--filter': ['first', '--filter=first'],
  '--ignore-requires': [undefined, '--ignore-requires'],
  '--device': ['gpu', '--device=gpu'],
  '--seed': ['7', '--seed=7'],
  '--timeout': ['9s', '--timeout=9000ms'],
  '--rounds': ['3', '--rounds=3'],
  '--allow-programs': [undefined, '--allow-programs'],
  '--energy': [undefined, '--energy'],
  '--timings': [undefined, '--timings'],
};
const SUBMIT = 'run s.yaml --slurm -o out';
const SUBMIT_AND_RUN = 'run fewer.yaml --slurm -o out --rounds 1 --sbatch=--time=1';

/** The flags of `compare` that choose its output and its exit code. Each line compares two sides. */
export function judging(slower: string, fewer: string): Record<string, Evidence> {
  return {
    '--fail-on-regression': { value: '5%', line: slower, ...exits(1) },
    '--strict': { line: fewer, ...exits(1) },
    '--require-faster': { value: '3%', line: slower, ...exits(1) },
    '--out': { value: 'c.md', ...writes('c.md') },
    '--format': { value: 'html', ...prints('<html') },
    '--json': prints(/^\{/),
    '--template': { value: 't.hbs', line: `${slower} --format markdown`, ...prints('my own template') },
  };
}

function comparing(lineFor: (old: string, next: string) => string): Record<string, Evidence> {
  const saving = `${lineFor('s.yaml', 's.yaml')} --save kept`;
  return {
    ...measuring((name) => lineFor(name, name)),
    ...judging(lineFor('s.yaml', 'slow.yaml'), lineFor('s.yaml', 'fewer.yaml')),
    ...refused('--pair', 'a=b'),
    '--shard': SHARD,
    '--save': { value: 'kept', ...writes('kept/base/results.json') },
    '--force': { line: saving, after: [saving], ...exits(0) },
    '--time': { value: '1us', sees: ({ calls }) => calls.every(({ earlier }) => earlier < 20), is: true },
  };
}

function inScript(values: Record<string, (string | undefined)[]>): Record<string, Evidence> {
  return Object.fromEntries(
    Object.entries(values).map(([flag, [value, text]]) => [flag, { value, ...prints(text) }]),
  );
}

const search = ({ results }: Trial) => results().searches?.[0];
const SEARCH = 'tune space.yaml -o out --device a';
const firstTried = ({ calls }: Trial) => calls[0].values.n;

export const MEASURING: Record<string, Mode> = {
  plan: {
    line: 'plan s.yaml',
    folder,
    flags: {
      '--set': { value: 'n=5', ...prints('n=5') },
      '--filter': { value: 'first', sees: ({ stdout }) => stdout.includes('picky'), is: false },
      '--ignore-requires': { line: 'plan unfit.yaml', ...prints('whole number', 'stderr') },
      '--count': prints(/^3\n$/),
      '--json': prints(/^\{/),
    },
  },
  run: {
    line: 'run s.yaml -o out',
    chosenBy: ['--watch'],
    folder,
    flags: {
      ...running('run'),
      ...EVERY_CASE,
      ...Object.assign({}, ...Object.entries(SLURM_VALUES).map(([flag, [value]]) => refused(flag, value))),
      ...refused('--dry-run'),
      '--slurm': writes('out/slurm.json'),
    },
  },
  'run through Slurm': {
    line: `${SUBMIT} --dry-run`,
    chosenBy: ['--slurm'],
    folder,
    flags: {
      ...inScript({ ...SLURM_VALUES, ...TASK_VALUES }),
      ...refused('--shard', '1/2'),
      ...refused('--dump', 'dumped'),
      ...refused('--on', 'box'),
      ...refused('--watch'),
      '--dry-run': { line: SUBMIT, ...prints('#SBATCH') },
      '--out': { value: 'mine', line: 'run s.yaml --slurm', ...writes('mine/slurm.json') },
      '--force': { line: SUBMIT, after: [SUBMIT], ...prints('Submitted', 'stderr') },
      '--resume': { value: 'out', after: [`${SUBMIT} --seed 7`], ...prints('--seed=7') },
      '--label': {
        value: 'mine',
        line: SUBMIT_AND_RUN,
        sees: ({ results }) => results().run.label,
        is: 'mine',
      },
      '--json': { line: SUBMIT_AND_RUN, ...prints(/^\{/) },
    },
  },
  explain: {
    line: 'explain s.yaml -o out',
    chosenBy: ['--watch'],
    folder,
    flags: {
      ...running('explain'),
      ...EVERY_CASE,
      '--assembly': {
        value: 'ptx',
        sees: ({ calls }) => calls[0].inspect?.assembly,
        is: expect.stringContaining('ptx'),
      },
      '--counters': {
        sees: ({ calls }) => calls[0].inspect?.counters,
        is: expect.stringContaining('out/counters'),
      },
      '--probe': {
        line: 'explain work.yaml',
        after: ['explain work.yaml'],
        ...prints('kept for later runs', 'stderr'),
      },
    },
  },
  tune: {
    line: 'tune s.yaml -o out',
    folder,
    flags: {
      ...running('tune'),
      '--budget': { value: '3', line: SEARCH, sees: (trial) => search(trial).trials.length, is: 3 },
      '--metric': {
        value: 'time',
        line: `${SEARCH} --set n=1,2`,
        sees: (trial) => search(trial).winners,
        is: [{ n: 1 }],
      },
      '--bound': {
        value: 'time <= 5ms',
        line: SEARCH,
        sees: (trial) => search(trial).winners,
        is: [{ n: 5 }],
      },
      '--from': {
        value: 'first',
        line: SEARCH,
        after: ['run space.yaml -o first --set n=11'],
        sees: firstTried,
        is: 11,
      },
      '--per': { value: 'n', line: SEARCH, sees: ({ results }) => results().searches.length, is: 12 },
      '--strategy': { value: 'random', line: SEARCH, sees: (trial) => search(trial).strategy, is: 'random' },
    },
  },
  'compare two suites': {
    line: 'compare s.yaml s.yaml',
    chosenBy: ['--watch'],
    folder: inRepository,
    flags: {
      ...comparing((old, next) => `compare ${old} ${next}`),
      '--against': { value: 'HEAD', line: 'compare slow.yaml', ...prints('slower') },
    },
  },
  'compare with a revision': {
    line: 'compare --against HEAD s.yaml',
    chosenBy: ['--against', '--watch'],
    folder: inRepository,
    flags: comparing((_, next) => `compare --against HEAD ${next}`),
  },
};
