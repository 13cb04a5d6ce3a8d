// What surrounds any command that measures: its plan, its folder, Ctrl-C, and the output at the end.

import { join, parse, resolve } from 'node:path';
import { quote } from 'shlex';
import type { CampaignOptions } from '../execute/campaign.js';
import { makePlan, type Plan } from '../plan/plan.js';
import { InputError } from '../protocol/errors.js';
import { renderTerminal } from '../report/terminal.js';
import { writeRunReports } from '../report/write.js';
import { newFolder, serializeResults, writeFault, writeResults } from '../results/folder.js';
import type { Results } from '../results/format.js';
import { hasJournal, readJournal } from '../results/journal.js';
import { loadSuites } from '../suite/load.js';
import { EXIT, exitCodeOf } from './exit-codes.js';
import type { RunFlags } from './flags.js';

export interface Session {
  plan: Plan;
  options: CampaignOptions & { folder: () => string; signal: AbortSignal };
}

/** The first signal asks for an orderly end. A second finds no handler, and ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => controller.abort());
  return controller.signal;
}

export function openSession(suites: string[], flags: RunFlags): Session {
  const signal = interruption();
  if (flags.resume && flags.out && resolve(flags.out) !== resolve(flags.resume)) {
    throw new InputError('a resumed run stays in its folder, so --out cannot name another');
  }
  if (!flags.resume && suites.length === 0) throw new InputError('name a suite, as in `bench run bandwidth`');
  // A run that died before its journal began has nothing to keep, and simply starts.
  const resume =
    flags.resume && (suites.length === 0 || hasJournal(flags.resume)) ? readJournal(flags.resume) : undefined;
  const order = resume?.header.order;
  const plan = makePlan(loadSuites(suites.length > 0 ? suites : (order?.suites ?? [])), {
    set: flags.set ?? order?.set,
    filter: flags.filter ?? order?.filter,
  });
  let folder = flags.resume ?? flags.out;
  const { device: devices, seed, rounds, timeout, label, force } = flags;
  return {
    plan,
    options: {
      devices,
      seed,
      rounds,
      timeout,
      label,
      force,
      resume,
      signal,
      command: ['bench', ...process.argv.slice(2)],
      folder: () => {
        folder ??= newFolder(parse(plan.paths[0] ?? '').name);
        return folder;
      },
      onProblem: (problem) => console.error(`warning: ${problem}`),
    },
  };
}

/** Writes the results and reports, and prints the table or the JSON. */
export async function publish(results: Results, folder: string, json = false): Promise<void> {
  process.stdout.write(
    json
      ? serializeResults(results)
      : renderTerminal(results, { color: process.stdout.isTTY && process.stdout.hasColors() }),
  );
  writeResults(results, folder);
  await writeRunReports(results, folder).catch((error) => Promise.reject(writeFault(folder, error)));
  (json ? process.stderr : process.stdout).write(`\nReport: ${join(folder, 'report.html')}\n`);
}

export async function closeSession(
  { options }: Session,
  results: Results,
  command: string,
  json?: boolean,
): Promise<void> {
  const folder = options.folder();
  await publish(results, folder, json);
  const interrupted = results.run?.complete === false;
  if (interrupted) console.error(`Interrupted. To go on: bench ${command} --resume ${quote(folder)}`);
  process.exitCode = interrupted ? EXIT.interrupted : exitCodeOf(results);
}
