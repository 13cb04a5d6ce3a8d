// The evidence for the flags of the commands that read results, or start their own drivers.

import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compiled } from '../capture/support.js';
import { CLI, scratch } from '../support/bench.js';
import { TWO_SAMPLES } from '../support/workers.js';
import { FILES, judging } from './measuring.js';
import { attempt, exits, type Mode, ON, prints, refused, writes } from './trial.js';

const RUNS = ['s', 'slow', 'fewer'].map((name) => `run ${name}.yaml -o ${name}`);
const SHARDS = [1, 2].map((index) => `run s.yaml --shard ${index}/2 -o part${index}`);

let measured: string;
let program: string;

/** Makes what the folders below are copies of. */
export async function prepare() {
  measured = scratch(FILES);
  program = join(compiled('by-name.c', ['-ldl']), 'program');
  execFileSync(process.execPath, [CLI, 'capture', './program'], { cwd: dirname(program), stdio: 'pipe' });
  await attempt({ line: '', flags: {}, folder: () => measured }, [...RUNS, ...SHARDS]);
}

function withResults() {
  const cwd = scratch();
  cpSync(measured, cwd, { recursive: true });
  return cwd;
}

function withProgram() {
  const cwd = scratch();
  cpSync(program, join(cwd, 'program'));
  return cwd;
}

function withCapture() {
  const cwd = scratch();
  cpSync(dirname(program), cwd, { recursive: true });
  return cwd;
}

const KERNELS = {
  'k.cl': 'kernel void one(global int *a) { a[0] = 1; }\nkernel void two(global int *a) { a[0] = 2; }\n',
  'inc/none.h': '',
};
const noSuchDevice = { value: 'absent', ...prints('no device matches `absent`', 'stderr') };

export const OTHERS: Record<string, Mode> = {
  'compare two runs': {
    line: 'compare s slow',
    chosenBy: ['--against'],
    folder: withResults,
    flags: {
      ...judging('compare s slow', 'compare s fewer'),
      '--pair': {
        value: 'a=b',
        line: 'compare s slow --json',
        sees: ({ stdout }) => JSON.parse(stdout).devices.length,
        is: 1,
      },
      ...refused('--set', 'n=1'),
      ...refused('--filter', 'first'),
      ...refused('--ignore-requires'),
      ...refused('--device', 'a'),
      ...refused('--on', 'box'),
      ...refused('--seed', '1'),
      ...refused('--timeout', '1s'),
      ...refused('--allow-programs'),
      ...refused('--shard', '1/2'),
      ...refused('--save', 'kept'),
      ...refused('--force'),
      ...refused('--time', '1s'),
      ...refused('--watch'),
    },
  },
  report: {
    line: 'report s',
    folder: withResults,
    flags: {
      '--out': { value: 'r.csv', ...writes('r.csv') },
      '--format': { value: 'csv', ...prints(/^\S+,\S+,/) },
      '--baseline': { value: 'absent', ...exits(2) },
      '--label': { value: 'my-label', ...prints('my-label') },
      '--template': { value: 't.hbs', line: 'report s --format markdown', ...prints('my own template') },
    },
  },
  merge: {
    line: 'merge part1 part2',
    folder: withResults,
    flags: {
      '--out': { value: 'all', ...writes('all/results.json') },
      '--force': { line: 'merge part1 part2 -o s', ...exits(0) },
      '--json': prints(/^\{/),
    },
  },
  check: {
    line: 'check s.yaml',
    folder: () => scratch(FILES),
    flags: {
      '--set': { value: 'n=2', ...prints('first n=2: passed') },
      '--filter': { value: 'picky', ...exits(3) },
      '--ignore-requires': prints('picky n=3: passed'),
      '--timeout': { value: '0.1s', line: 'check endless.yaml', ...prints('took longer than 0.1 s') },
      '--allow-programs': { line: 'check program.yaml', ...exits(0) },
    },
  },
  init: {
    line: 'init k.cl',
    folder: () => scratch(KERNELS),
    backend: TWO_SAMPLES,
    flags: {
      '--out': { value: 'mine.yaml', ...writes('mine.yaml') },
      '--define': { value: 'GAIN=3', ...writes('k.yaml', 'GAIN: 3') },
      '--include': { value: 'inc', ...writes('k.yaml', 'inc/') },
      '--options': { value: '-cl-mad-enable', ...writes('k.yaml', 'options: -cl-mad-enable') },
      '--kernel': {
        value: 'two',
        sees: ({ file }) => file('k.yaml').match(/(?<=kernel: )\w+/g),
        is: ['two'],
      },
      '--device': noSuchDevice,
    },
  },
  'init an example': {
    line: 'init',
    folder: scratch,
    flags: {
      '--out': { value: 'mine.yaml', ...writes('mine.yaml') },
      ...refused('--define', 'GAIN=3'),
      ...refused('--include', 'inc'),
      ...refused('--options', '-cl-mad-enable'),
      ...refused('--kernel', 'two'),
      ...refused('--device', 'cpu'),
    },
  },
  capture: {
    line: 'capture -- ./program',
    folder: withProgram,
    env: {},
    flags: {
      '--out': { value: 'mine', ...writes('mine/suite.yaml') },
      '--kernel': { value: 'other', ...prints('not chosen', 'stderr') },
      '--launch': { value: '2', ...prints('--launch', 'stderr') },
      '--sequence': writes('captured/suite.yaml', 'sequence:'),
      '--max-data': { value: '1', ...prints('--max-data', 'stderr') },
      '--timeout': { value: '1us', ...prints('timeout', 'stderr') },
      '--device': noSuchDevice,
    },
  },
  trace: {
    line: 'trace -- ./program',
    folder: withProgram,
    env: {},
    flags: { '--out': { value: 'mine.json', ...writes('mine.json') } },
  },
  inject: {
    line: 'inject captured -- ./program',
    folder: withCapture,
    env: {},
    flags: {
      '--set': { value: 'group=1', ...prints('replaced', 'stderr') },
      '--filter': { value: 'other', ...exits(2) },
      '--from': { value: 'absent', ...prints('absent', 'stderr') },
      '--device': noSuchDevice,
    },
  },
  devices: { line: 'devices', folder: scratch, flags: { ...ON, '--json': prints(/^\[/) } },
  doctor: { line: 'doctor', folder: scratch, flags: { ...ON, '--json': prints(/^\{/) } },
};
