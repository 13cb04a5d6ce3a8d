// Runs a draft, to guess again where it fails and otherwise to say which of its lines is at fault.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runPlan } from '../execute/run.js';
import { makePlan } from '../plan/plan.js';
import { temporaryFolder } from '../protocol/temporary.js';
import type { CaseResult, FailedCase } from '../stored/results.js';
import { loadSuites } from '../suite/load.js';
import { draftBenchmark, draftSuite, type Kernel } from './draft.js';

const MOST_RETRIES = 3;
/** A guess that takes longer is no use as a first benchmark. */
const ONCE = ['iterations: 1', 'warmup: 0', 'timeout: 20s'];

interface Program {
  /** Whole paths. */
  sources: string[];
  macros: Map<string, string>;
  /** The id of the device. */
  device: string;
}

async function casesOf(kernels: Kernel[], { sources, macros, device }: Program): Promise<CaseResult[]> {
  const folder = temporaryFolder('opencl-bench-');
  try {
    const path = join(folder.path, 'draft.yaml');
    const benchmarks = kernels.map((kernel) => draftBenchmark(kernel, macros, true));
    writeFileSync(path, draftSuite(sources, macros, benchmarks, ONCE).join('\n'));
    const { cases } = await runPlan(makePlan(loadSuites([path])), { devices: [device], rounds: 1 });
    return cases;
  } finally {
    folder.remove();
  }
}

/** Sets each kernel's `retries` to that of a guess that runs. Gives the first failure of those that have none. */
export async function tryDraft(kernels: Kernel[], program: Program): Promise<FailedCase[]> {
  const first = new Map<Kernel, FailedCase>();
  let waiting = kernels;
  for (let retries = 0; retries <= MOST_RETRIES && waiting.length > 0; retries++) {
    for (const kernel of waiting) kernel.retries = retries;
    const cases = await casesOf(waiting, program);
    waiting = waiting.filter((kernel) => {
      const own = cases.filter(({ benchmark }) => benchmark === kernel.description.name);
      const failure = own.find((each) => each.status !== 'ok');
      // The smallest size is enough for a draft, unless the largest shows a fault.
      if (
        !failure ||
        (failure !== own[0] && (failure.status === 'timeout' || failure.status === 'skipped'))
      ) {
        kernel.slow = failure?.status === 'timeout';
        first.delete(kernel);
        return false;
      }
      if (!first.has(kernel)) first.set(kernel, failure);
      // Larger buffers help only a kernel that overran them.
      return failure.status === 'crashed' || failure.status === 'invalid';
    });
  }
  for (const kernel of first.keys()) kernel.retries = 0;
  return [...first.values()];
}

/** `lines` are the benchmark's, and begin at the line `start` of the file. */
export function describeFailure(
  { benchmark, status, message }: FailedCase,
  path: string,
  lines: string[],
  start: number,
): string[] {
  const where = (pattern: RegExp): number[] => lines.flatMap((line, at) => (pattern.test(line) ? at : []));
  const [cause = ''] = message.replace(/^\S*draft\.yaml:\d+:\d+: error: /, '').split('\n');
  const named = [...cause.matchAll(/`(\w+)`/g)].flatMap(([, name]) =>
    where(new RegExp(`^ +${name}: \\{| # .* ${name}$`)),
  );
  const launch = where(/^ +(global|local): /);
  const integers = where(/^ +- (\d+|n|n - 1|"min.*") #/);
  const suspects = {
    skipped: [...where(/^ +(n|group): \[/), ...launch.slice(1)],
    timeout: [...where(/^ +n: \[/), ...integers],
  }[status as string] ?? [...where(/length: /), ...integers, ...launch.slice(0, 1)];
  return [
    `${benchmark} does not run yet: ${cause}`,
    `  Fill in ${named.length === 1 ? 'this line' : 'these lines'}:`,
    ...(named.length > 0 ? named : suspects).map((at) => `  ${path}:${start + at}: ${lines[at]?.trim()}`),
  ];
}
