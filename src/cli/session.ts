// Connects a command that measures to the terminal: its signals, warnings, progress and figures.

import { join } from 'node:path';
import { quote } from 'shlex';
import type { LocalRequest } from '../commands/run/record.js';
import type { RunRequest } from '../commands/run/request.js';
import type { StoredRun } from '../commands/run/store.js';
import type { Results } from '../core/stored/results.js';
import { Timings } from '../pipeline/execute/timings.js';
import { renderTerminal } from '../pipeline/report/terminal/run.js';
import { RESULTS_FILE, serializeResults } from '../pipeline/results/folder.js';
import { EXIT, exitCodeOf } from './exit-codes.js';
import type { RunFlags } from './flags.js';
import { interruptibly, signals } from './interruption.js';
import { progressView } from './output/progress.js';
import { describeTimings } from './output/timings.js';
import { warn } from './output/warn.js';
import type { Turn } from './watch.js';

export { warn };

type TerminalOptions = Required<
  Pick<RunRequest, 'command' | 'signal' | 'interruptibly' | 'onStart' | 'onProblem'>
>;
type ProgressOptions = Pick<LocalRequest, 'devices' | 'onProgress'> & { timings: Timings };

export function terminalOptions(): TerminalOptions {
  signals.listen();
  const command = ['bench', ...process.argv.slice(2)];
  return { command, signal: signals.signal, interruptibly, onStart: signals.defer, onProblem: warn };
}

/** Shows the progress of `work`, which stops that before it prints. */
export function withProgress<T>(
  { device: devices, superseded }: Pick<RunFlags, 'device'> & Turn,
  work: (options: TerminalOptions & ProgressOptions, stopProgress: () => void) => Promise<T>,
): Promise<T> {
  const timings = new Timings();
  timings.add({ 'start-up': performance.now() * 1e6 });
  const { update: onProgress, clear, stop } = progressView(timings);
  const onProblem = (problem: string): void => {
    clear();
    warn(problem);
  };
  const signal = superseded ? AbortSignal.any([signals.signal, superseded]) : signals.signal;
  return work({ ...terminalOptions(), signal, devices, timings, onProgress, onProblem }, stop).finally(stop);
}

export function printResults(results: Results, json?: boolean, render = renderTerminal): void {
  const color = process.stdout.isTTY && process.stdout.hasColors();
  process.stdout.write(json ? serializeResults(results) : render(results, { color }));
}

/** Under `--json`, standard output holds the results alone. */
export function printBeside(text: string, json?: boolean): void {
  (json ? process.stderr : process.stdout).write(text);
}

export function printPlace({ folder, report }: StoredRun, json?: boolean): void {
  printBeside(report ? `\nReport: ${report}\n` : `\nResults: ${join(folder, RESULTS_FILE)}\n`, json);
}

export function resumeLine(command: string, folder: string, { allowPrograms }: RunFlags): string {
  return `bench ${command} --resume ${quote(folder)}${allowPrograms ? ' --allow-programs' : ''}`;
}

/** Calls `work` with the request that the flags make, prints the run that it stores, and sets the exit code. */
export function runInTerminal<T extends StoredRun>(
  command: string,
  flags: RunFlags & Turn,
  work: (request: LocalRequest, stopProgress: () => void) => Promise<T>,
  render?: typeof renderTerminal,
): Promise<T> {
  return withProgress(flags, async (options, stopProgress) => {
    const onResults = (results: Results): void => {
      stopProgress();
      if (!flags.superseded?.aborted) printResults(results, flags.json, render);
    };
    const stored = await work({ ...flags, ...options, endsProgram: true, onResults }, stopProgress);
    if (flags.superseded?.aborted) return stored;
    printPlace(stored, flags.json);
    if (flags.timings) console.error(describeTimings(options.timings.spent, performance.now() * 1e6));
    process.exitCode = exitCodeOf(stored.results);
    if (stored.results.run?.complete === false) {
      const { aborted } = options.signal;
      const why = aborted ? 'Interrupted' : 'A machine was lost';
      console.error(`${why}. To go on: ${resumeLine(command, stored.folder, flags)}`);
      process.exitCode = aborted ? EXIT.interrupted : EXIT.failed;
    }
    return stored;
  });
}
