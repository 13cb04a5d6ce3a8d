// Runs a draft, to guess again where it fails and otherwise to say which of its lines is at fault.

import type { FailedCase } from '../../core/stored/results.js';
import { runPlan } from '../../pipeline/execute/run.js';
import { makePlan } from '../../pipeline/plan/plan.js';
import { loadSuites } from '../../pipeline/suite/load.js';
import { entriesOf, field, type Tree } from '../../pipeline/suite/yaml/tree.js';
import { type DraftBenchmark, draftBenchmark, draftSuite, type Kernel, type Program } from './draft.js';

const MOST_RETRIES = 3;
/** A guess that takes longer is no use as a first benchmark. */
const ONCE = { iterations: 1, warmup: 0, timeout: '20s' };

/** Sets each kernel's `retries` to that of a guess that runs. Gives the first failure of those that have none. */
export async function tryDraft(
  kernels: Kernel[],
  program: Program,
  folder: string,
  device: string,
): Promise<FailedCase[]> {
  const first = new Map<Kernel, FailedCase>();
  let waiting = kernels;
  for (let retries = 0; retries <= MOST_RETRIES && waiting.length > 0; retries++) {
    for (const kernel of waiting) kernel.retries = retries;
    const benchmarks = waiting.map((kernel) => draftBenchmark(kernel, program.macros, true));
    const suites = loadSuites([
      { content: draftSuite(program, benchmarks, ONCE), folder, file: 'draft.yaml' },
    ]);
    const { cases } = await runPlan(makePlan(suites), { devices: [device], rounds: 1 });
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

/** Names the lines that are likely to be at fault. `written` is the benchmark as it stands in the suite's file. */
export function describeFailure(
  { benchmark, status, message }: FailedCase,
  { guesses }: DraftBenchmark,
  written: Tree | undefined,
): string[] {
  const at = (...path: string[]): Tree | undefined => path.reduce(field, written);
  // A place in the trial's suite is none in the file.
  const [cause = ''] = message.replace(/^.*draft\.yaml:\d+:\d+: error: /, '').split('\n');
  const args = entriesOf(at('run', 'args')).map(({ value }) => value);
  const named = guesses.flatMap(({ name, buffer }, place) =>
    [name, buffer?.name].some((each) => cause.includes(`\`${each}\``))
      ? [buffer && at('buffers', buffer.name), args[place]]
      : [],
  );
  const integers = args.filter((_, place) => guesses[place]?.isInteger);
  const lengths = entriesOf(at('buffers')).map(({ value }) => field(value, 'length'));
  const suspects = {
    skipped: [at('parameters', 'n'), at('parameters', 'group'), at('run', 'local')],
    timeout: [at('parameters', 'n'), ...integers],
  }[status as string] ?? [...lengths, ...integers, at('run', 'global')];
  const places = (named.length > 0 ? named : suspects).flatMap((node) => node?.at ?? []);
  return [
    `${benchmark} does not run yet: ${cause}`,
    `  Fill in ${places.length === 1 ? 'this line' : 'these lines'}:`,
    ...places.map(({ file, line, excerpt }) => `  ${file}:${line}: ${excerpt.trim()}`),
  ];
}
