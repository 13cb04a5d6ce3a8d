import type { Command } from 'commander';
import type { Device } from '../../stored/results.js';
import { type CaseFlags, withCaseFlags } from '../flags.js';

interface Flags extends CaseFlags {
  assembly?: string;
  probe?: boolean;
}

function announceProbe({ name }: Device, limits: string[], beaten: boolean): void {
  const why = beaten ? ' again, since a validated case beat them' : ', which are kept for later runs';
  console.error(`Measuring the limits of ${name} (${limits.join(', ')})${why}`);
}

async function action(suites: string[], flags: Flags): Promise<void> {
  (await import('../../execute/backend.js')).WORKER_BACKEND.warmUp?.();
  const [{ openSession, closeSession }, { progressView }, { runPlan }, { explain }, { renderExplanations }] =
    await Promise.all([
      import('../session.js'),
      import('../output/progress.js'),
      import('../../execute/run.js'),
      import('../../explain/explain.js'),
      import('../../report/terminal/explain.js'),
    ]);
  const session = { ...openSession(suites, flags), render: renderExplanations };
  const { plan, options } = session;
  const progress = progressView(options.timings);
  const measured = await runPlan(plan, {
    ...options,
    dump: flags.dump,
    shard: flags.shard,
    inspect: { assembly: flags.assembly },
    onProgress: progress.update,
  }).finally(progress.stop);
  const results = await explain(measured, plan, { ...options, probe: flags.probe, onProbe: announceProbe });
  await closeSession(session, results, 'explain', flags.json);
}

export function register(program: Command): void {
  const command = program
    .command('explain')
    .description('run suites, and say what bounds each case, how near it comes, and what to try')
    .argument('[suites...]', 'suite files, or names of shipped suites');
  withCaseFlags(command)
    .option('--assembly <dir>', "save each kernel's PTX there, or else the driver's binary")
    .option('--probe', "measure the device's limits again, and not take those that were kept")
    .action(action);
}
