// What all measuring commands share: making the plan, claiming the folder, Ctrl-C, and the output at the end.

import { join, parse, resolve } from 'node:path';
import { quote } from 'shlex';
import type { RunnerOptions } from '../execute/runner.js';
import { Timings } from '../execute/timings.js';
import { withKeptLimits } from '../explain/limits.js';
import { makePlan, type Plan } from '../plan/plan.js';
import { InputError } from '../protocol/errors.js';
import { preloadReports } from '../report/preload.js';
import { renderTerminal } from '../report/terminal/run.js';
import { newFolder, RESUME_HINT, serializeResults, writeResults, writing } from '../results/folder.js';
import { hasJournal, readJournal } from '../results/journal.js';
import type { Invocation } from '../stored/journal.js';
import type { Results } from '../stored/results.js';
import { loadSuites } from '../suite/load.js';
import { EXIT, exitCodeOf } from './exit-codes.js';
import type { RunFlags } from './flags.js';
import { interruptibly, signals } from './interruption.js';
import { describeTimings } from './output/timings.js';

export interface Session {
  plan: Plan;
  options: RunnerOptions & { folder: () => string; signal: AbortSignal; timings: Timings };
  showsTimings?: boolean;
  /** What to print in place of the tables. */
  render?: typeof renderTerminal;
}

/** For a command without a folder: Ctrl-C asks for an orderly end. */
export function interruption(): AbortSignal {
  signals.listen();
  signals.defer();
  return signals.signal;
}

export function commandLine(): string[] {
  return ['bench', ...process.argv.slice(2)];
}

/** Refuses a command line that does not say clearly what to run, or where. */
export function requireSuitesOrResume(suites: string[], flags: RunFlags): void {
  if (flags.resume && flags.out && resolve(flags.out) !== resolve(flags.resume)) {
    throw new InputError('a resumed run stays in its folder, so --out cannot name another');
  }
  if (!flags.resume && suites.length === 0) throw new InputError('name a suite, as in `bench run bandwidth`');
}

/** A resumed run takes the suites and flags that are not given again from its journal. */
export function planOf(
  suites: string[],
  flags: RunFlags,
  order?: Pick<Invocation, 'suites' | 'set' | 'filter' | 'ignoreRequires' | 'energy'> & { cwd?: string },
): Plan {
  // Slurm's tasks follow a relative `-I` from the folder in which the run was first submitted.
  const tree = order?.cwd === undefined ? undefined : { workingFolder: order.cwd };
  const plan = interruptibly(() =>
    makePlan(loadSuites(suites.length > 0 ? suites : (order?.suites ?? []), tree), {
      set: flags.set ?? order?.set,
      filter: flags.filter ?? order?.filter,
      ignoreRequires: flags.ignoreRequires ?? order?.ignoreRequires,
      energy: flags.energy ?? order?.energy,
    }),
  );
  for (const warning of plan.warnings) console.error(`warning: ${warning}`);
  return plan;
}

export function openSession(suites: string[], flags: RunFlags): Session {
  signals.listen();
  requireSuitesOrResume(suites, flags);
  // A run that died before its journal began has nothing to keep, and simply starts.
  const resume =
    flags.resume && (suites.length === 0 || hasJournal(flags.resume)) ? readJournal(flags.resume) : undefined;
  const order = resume?.header.order;
  const plan = planOf(suites, flags, order);
  let folder = flags.resume ?? flags.out;
  const { device: devices, seed, rounds, timeout, label, force, allowPrograms } = flags;
  const timings = new Timings();
  timings.add({ 'start-up': performance.now() * 1e6 });
  return {
    plan,
    showsTimings: flags.timings,
    options: {
      timings,
      meanwhile: preloadReports,
      endsProgram: true,
      devices,
      seed,
      rounds,
      timeout,
      label,
      force,
      allowPrograms,
      resume,
      signal: signals.signal,
      command: commandLine(),
      folder: () => {
        signals.defer();
        folder ??= newFolder(parse(plan.paths[0] ?? '').name);
        return folder;
      },
      onProblem: (problem) => console.error(`warning: ${problem}`),
    },
  };
}

/** Writes the results and reports, and prints the table or the JSON. `hint` is for a failed write. */
export async function publish(
  results: Results,
  folder: string,
  json = false,
  hint?: string,
  render = renderTerminal,
): Promise<void> {
  try {
    writeResults(results, folder, hint);
  } finally {
    // The figures are shown even where they cannot be stored.
    process.stdout.write(
      json
        ? serializeResults(results)
        : render(results, { color: process.stdout.isTTY && process.stdout.hasColors() }),
    );
  }
  const { writeRunReports } = await import('../report/write.js');
  writing(folder, () => writeRunReports(results, folder), hint);
  (json ? process.stderr : process.stdout).write(`\nReport: ${join(folder, 'report.html')}\n`);
}

/** Energy was asked for, so its absence needs a word. */
function warnOfMissingEnergy({ devices, cases }: Results): void {
  for (const { id, name } of devices) {
    const own = cases.filter((result) => result.status === 'ok').filter(({ device }) => device === id);
    if (own.length > 0 && own.every(({ energy }) => !energy))
      console.error(`warning: ${name} does not tell its energy; only NVIDIA cards do, through NVML`);
  }
}

export async function closeSession(
  { plan, options, showsTimings, render }: Session,
  results: Results,
  command: string,
  json?: boolean,
): Promise<void> {
  const folder = options.folder();
  await options.timings.during('reports', () =>
    publish(withKeptLimits(results), folder, json, RESUME_HINT, render),
  );
  if (plan.selection.energy) warnOfMissingEnergy(results);
  if (showsTimings) console.error(describeTimings(options.timings.spent, performance.now() * 1e6));
  const interrupted = results.run?.complete === false;
  const permission = options.allowPrograms ? ' --allow-programs' : '';
  if (interrupted)
    console.error(`Interrupted. To go on: bench ${command} --resume ${quote(folder)}${permission}`);
  process.exitCode = interrupted ? EXIT.interrupted : exitCodeOf(results);
}
