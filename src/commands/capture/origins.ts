// `capture.json`: which of the program's kernels each benchmark came from, and how the suite first launched them. With it,
// `bench inject` can tell what has been edited.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import type { Job } from '../../core/protocol/job.js';
import type { Parameter } from '../../core/protocol/messages.js';
import { certainSteps, effects, meaningOfSteps } from '../../core/protocol/steps/index.js';
import type { Launch } from '../../core/protocol/steps/launch.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { taskFor } from '../../pipeline/execute/task.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import { listCases, makePlan } from '../../pipeline/plan/plan.js';
import { hashOf } from '../../pipeline/suite/files.js';
import { loadSuites } from '../../pipeline/suite/load.js';
import { timesByShape } from '../preload/recording.js';
import { SUITE_FILE } from './folder.js';
import type { Made } from './made.js';

const ORIGINS_FILE = 'capture.json';

/** What matters of a launch to a program that makes it itself. */
export interface LaunchOutline extends Pick<Launch, 'kernel' | 'global' | 'local'> {
  program: string;
  /** A hash of its offset and its arguments, apart from the bytes of local memory. */
  given: string;
  localBytes: number[];
}

export interface Origins {
  version: 1;
  device: string;
  /** By the library's ids. `times` are the medians of each shape's launches in the program, in nanoseconds. */
  kernels: Record<
    string,
    { label: string; name: string; signature: string; times: Record<number, number>; doubt?: string }
  >;
  /** `order` has the kernel of each launch in a run, and `cases` are by `whichLaunch`. */
  benchmarks: Record<string, { order: string[]; cases: Record<string, LaunchOutline[]> }>;
}

export function signatureOf(parameters: Parameter[]): string {
  return parameters.map(({ space, type }) => (space === 'private' ? type : `${space} ${type}`)).join(', ');
}

export function whichLaunch(each: Case): string {
  const { launch = '', varied } = identityOf(each).parameters;
  return `${launch}${varied ? ' varied' : ''}`;
}

export function launchesIn({ run }: Job): Launch[] {
  return certainSteps(run).flatMap((step) => effects(step).launches ?? []);
}

export function outlineOf(launch: Launch): LaunchOutline {
  const { kernel, global, local, program, offset, args = [] } = launch;
  const given = {
    kind: 'launch',
    offset,
    args: args.map((each) => (each.kind === 'local' ? { ...each, bytes: 0 } : each)),
  };
  const localBytes = args.map((each) => (each.kind === 'local' ? each.bytes : 0));
  return {
    kernel,
    global,
    local,
    program: program.key,
    given: hashOf(meaningOfSteps([given as Launch])),
    localBytes,
  };
}

function casesOf(folder: string, name: string, device: DeviceFacts): Origins['benchmarks'][string]['cases'] {
  const plan = makePlan(loadSuites([join(folder, SUITE_FILE)]), { filter: [name] });
  const outlines = listCases(plan).flatMap((each) => {
    const task = taskFor(each, plan, device);
    return 'job' in task ? [[whichLaunch(each), launchesIn(task.job).map(outlineOf)]] : [];
  });
  return Object.fromEntries(outlines);
}

/** The folder's suite must be written. */
export function writeOrigins(folder: string, made: Made[]): void {
  const kernels = made.flatMap(
    ({
      kernels,
      status,
      doubt = status === 'validated' ? undefined : `its benchmark was ${status} as it was captured`,
    }) =>
      kernels.map(({ recorded: { id, label, name, launches }, parameters }) => [
        id,
        { label, name, signature: signatureOf(parameters), times: timesByShape(launches), doubt },
      ]),
  );
  const benchmarks = made.map(({ name, order, device }) => [
    name,
    { order: order.map(({ recorded }) => recorded.id), cases: casesOf(folder, name, device.facts) },
  ]);
  const origins = {
    version: 1,
    device: made[0]?.device.facts.name,
    kernels: Object.fromEntries(kernels),
    benchmarks: Object.fromEntries(benchmarks),
  };
  writeFileSync(join(folder, ORIGINS_FILE), `${JSON.stringify(origins)}\n`);
}

export function readOrigins(folder: string): Origins {
  const path = join(folder, ORIGINS_FILE);
  const refuse = (why: string): never => {
    throw new InputError(
      `${path} ${why}\n  hint: capture the program again, and copy your edits into the new folder`,
    );
  };
  if (!existsSync(path)) refuse("is missing, so the suite's kernels cannot be found in a program");
  try {
    const origins = JSON.parse(readFileSync(path, 'utf8'));
    if (origins.version === 1 && origins.kernels && origins.benchmarks) return origins;
  } catch {
    // It is refused below.
  }
  return refuse('is damaged, or of a later release');
}
