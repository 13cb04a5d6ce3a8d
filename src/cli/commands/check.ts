import type { Command } from 'commander';
import type { Checked, CheckOptions } from '../../commands/check/check.js';
import { describeCase } from '../../core/stored/identity.js';
import type { Selection } from '../../pipeline/plan/plan.js';
import { EXIT } from '../exit-codes.js';
import { ALLOW_PROGRAMS, duration, withSelectionFlags } from '../flags.js';
import { signals } from '../interruption.js';

type Flags = Selection & CheckOptions;

/** A benchmark that could not be checked must not give the exit code of one that passed. */
function exitCodeOf(statuses: Checked['status'][]): number {
  if (statuses.includes('failed')) return EXIT.failed;
  if (statuses.includes('unchecked')) return EXIT.badInput;
  return statuses.includes('passed') ? EXIT.success : EXIT.noDevice;
}

async function action(suites: string[], { timeout, allowPrograms, ...selection }: Flags): Promise<void> {
  const { loadSuites } = await import('../../pipeline/suite/load.js');
  const { makePlan } = await import('../../pipeline/plan/plan.js');
  const { check } = await import('../../commands/check/check.js');
  const plan = makePlan(loadSuites(suites), selection);
  const signal = signals.defer();
  const statuses: Checked['status'][] = [];
  for await (const checked of check(plan, { timeout, allowPrograms, signal })) {
    statuses.push(checked.status);
    const head = `${describeCase(checked.case).replace(/\p{Cc}/gu, ' ')}: ${checked.status}`;
    console.log([head, ...checked.messages.map((message) => `${message}\n`)].join('\n'));
  }
  const counts = [...new Set(statuses)].map(
    (status) => `${statuses.filter((each) => each === status).length} ${status}`,
  );
  console.log([...counts, ...(signal.aborted ? ['interrupted'] : [])].join(', '));
  process.exitCode = signal.aborted ? EXIT.interrupted : exitCodeOf(statuses);
}

export function register(program: Command): void {
  const command = program
    .command('check')
    .description('look for overruns, races, barrier divergence and uninitialized reads, with Oclgrind')
    .argument('<suites...>', 'suite files, or names of shipped suites');
  withSelectionFlags(command)
    .option('--timeout <duration>', 'for the simulation of each case, as in 5m', duration)
    .option(...ALLOW_PROGRAMS)
    .action(action);
}
