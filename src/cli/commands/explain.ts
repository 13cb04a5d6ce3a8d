import type { Command } from 'commander';
import { type RunFlags, withCaseFlags } from '../flags.js';
import { warmUp } from '../warm-up.js';
import { inTurns } from '../watch.js';

interface Flags extends RunFlags {
  assembly?: string;
  counters?: boolean;
  probe?: boolean;
}

async function action(suites: string[], flags: Flags): Promise<void> {
  await warmUp(flags);
  const { runInTerminal } = await import('../session.js');
  const { explainSuites } = await import('../../commands/run/record.js');
  const { renderExplanations } = await import('../../pipeline/report/terminal/explain.js');
  await inTurns(suites, flags, (turn) =>
    runInTerminal(
      'explain',
      { ...flags, ...turn },
      (request, stopProgress) =>
        explainSuites(suites, {
          ...request,
          assembly: flags.assembly,
          counters: flags.counters,
          onProbe({ name }, limits, beaten) {
            const why = beaten
              ? ' again, since a validated case beat them'
              : ', which are kept for later runs';
            stopProgress();
            console.error(`Measuring the limits of ${name} (${limits.join(', ')})${why}`);
          },
        }),
      renderExplanations,
    ),
  );
}

export function register(program: Command): void {
  const command = program
    .command('explain')
    .description('run suites, and say what bounds each case, how near it comes, and what to try')
    .argument('[suites...]', 'suite files, or names of shipped suites');
  withCaseFlags(command)
    .option('--assembly <dir>', "save each kernel's PTX there, or else the driver's binary")
    .option('--counters', "on NVIDIA cards, read the hardware's counters for each line, with Nsight Compute")
    .option('--probe', "measure the device's limits again, and not take those that were kept")
    .action(action);
}
