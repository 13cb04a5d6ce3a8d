import type { Command } from 'commander';
import { type RunFlags, withRunFlags } from './flags.js';

interface Flags extends RunFlags {
  dump?: string;
}

async function run(suites: string[], flags: Flags): Promise<void> {
  const [{ openSession, closeSession }, { progressView }, { runPlan }] = await Promise.all([
    import('./session.js'),
    import('./progress.js'),
    import('../execute/run.js'),
  ]);
  const session = openSession(suites, flags);
  const progress = progressView();
  const results = await runPlan(session.plan, {
    ...session.options,
    dump: flags.dump,
    onProgress: progress.update,
  }).finally(progress.stop);
  await closeSession(session, results, 'run', flags.json);
}

export function register(program: Command): void {
  const command = program
    .command('run')
    .description('run suites on every device, and write results and reports')
    .argument('[suites...]', 'suite files, or names of shipped suites such as bandwidth');
  withRunFlags(command).option('--dump <dir>', 'save each checked buffer there, as a .npy file').action(run);
}
