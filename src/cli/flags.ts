// Flags that several commands share.

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { LocalRequest } from '../commands/run/record.js';
import { parseDuration, quantityHint } from '../core/protocol/quantities.js';
import type { Shard } from '../pipeline/plan/matrix/shard.js';
import type { Selection } from '../pipeline/plan/plan.js';

/** Most flags have the names of the request's options, and are passed on as they are. */
export interface RunFlags extends Omit<LocalRequest, 'timings'> {
  device?: string[];
  json?: boolean;
  timings?: boolean;
  watch?: boolean;
}

/** More rounds than this would not usefully narrow an interval. */
const MAX_ROUNDS = 1000;

/** Slurm's own default limit on a job array. */
export const MAX_SHARDS = 1000;

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It is a whole number from ${least} to ${most}.`);
  };
}

export function duration(text: string): number {
  const nanoseconds = parseDuration(text);
  if (nanoseconds === undefined)
    throw new InvalidArgumentError(`It is a duration: ${quantityHint(text, '30s')}.`);
  return nanoseconds;
}

function shard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw new InvalidArgumentError(`It is a share such as 2/8: counted from 1, of at most ${MAX_SHARDS}.`);
}

/** Commas separate values, so `1,024` would be 1 and 24. */
function catchSeparators(name: string, values: string): void {
  // A leading zero after a comma shows a separator or a decimal comma, unless the first value has one too.
  if (!/^\s*0\d/.test(values) && /\d,0\d/.test(values))
    throw new InvalidArgumentError(
      'A comma separates two values, so write a number without thousands separators, and with a decimal point.',
    );
  // `8,192` may well mean 8192, so it gets a warning. `64,128` joins to no power of two, and gets none.
  const joined = Number(values.replaceAll(',', ''));
  if (/^[1-9]\d{0,2}(,\d{3})+$/.test(values) && Number.isInteger(Math.log2(joined)))
    console.error(`warning: --set ${name}=${values} gives ${values.replaceAll(',', ' and ')}, not ${joined}`);
}

function assignment(text: string, earlier: Selection['set'] = {}): Selection['set'] {
  const [, name, values] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(text) ?? [];
  if (name === undefined || values === undefined)
    throw new InvalidArgumentError('It is a name and its values, as in n=1Mi,4Mi.');
  if (Object.hasOwn(earlier, name))
    throw new InvalidArgumentError(`${name} is set twice: give its values with commas between.`);
  catchSeparators(name, values);
  return { ...earlier, [name]: values.split(',') };
}

export function withChoiceFlags(command: Command): Command {
  return command
    .option('--set <name=values>', "replace a parameter's values, as in n=1Mi,4Mi; repeatable", assignment)
    .option('--filter <glob>', 'only the benchmarks whose names match; repeatable', repeatable);
}

export function withSelectionFlags(command: Command): Command {
  return withChoiceFlags(command).option('--ignore-requires', 'try the cases that `requires` would skip');
}

export const ON = [
  '--on <host>',
  'use the devices of this host, through ssh; `local` is this machine; repeatable',
  repeatable,
] as const;

/** What to measure, and on which devices. */
export function withMeasuringFlags(command: Command): Command {
  return withSelectionFlags(command)
    .option(
      '--device <device>',
      "gpu, cpu, an id, or part of a device's or platform's name; repeatable (default: all)",
      repeatable,
    )
    .option(...ON)
    .option('--seed <number>', 'the seed of all random data (default: 0)', wholeNumber(0))
    .option('--timeout <duration>', 'for each of build, validation and sampling, as in 30s', duration);
}

export const ALLOW_PROGRAMS = [
  '--allow-programs',
  "let the suites' `program` steps run, with your rights",
] as const;

export const SHARD = ['--shard <share>', 'run only this share of the cases, as in 2/8', shard] as const;

export function watchOption(): Option {
  return new Option('--watch', 'keep the device open, and do again what each saved file touches').conflicts([
    'resume',
    'timings',
  ]);
}

export function withRunFlags(command: Command): Command {
  return withMeasuringFlags(command)
    .option('-o, --out <dir>', 'the folder for results and reports (default: a new one under results/)')
    .option('--force', 'replace an earlier run in that folder')
    .option('--resume <dir>', 'go on with the run in this folder, and run only what is missing')
    .option(
      '--rounds <count>',
      'how many rounds to measure each case in (default: 5)',
      wholeNumber(1, MAX_ROUNDS),
    )
    .option(...ALLOW_PROGRAMS)
    .option('--energy', "measure each case's joules on NVIDIA cards, in about 1.5 s more for each")
    .option('--label <name>', 'a name for this run in reports')
    .option('--timings', 'show where the time went: start-up, builds, fills, checks, sampling, reports')
    .option('--json', 'print the results as JSON in place of the table');
}

/** For the commands that measure every case. */
export function withCaseFlags(command: Command): Command {
  return withRunFlags(command)
    .option(
      '--dump <dir>',
      'save the checked and written buffers there, as .npy files, and pictures as .png too',
    )
    .option(...SHARD)
    .addOption(watchOption());
}

function kernelGlobs(text: string, earlier: string[] = []): string[] {
  const given = text.split(/[,\s]+/).filter(Boolean);
  if (given.length === 0) throw new InvalidArgumentError("It is a kernel's name, or a glob.");
  return [...earlier, ...given];
}

export const KERNEL = [
  '--kernel <glob>',
  'only the kernels whose names match; repeatable',
  kernelGlobs,
] as const;
