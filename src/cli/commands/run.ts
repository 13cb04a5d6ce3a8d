import { type Command, Option } from 'commander';
import { InputError } from '../../protocol/errors.js';
import { type CaseFlags, MAX_SHARDS, repeatable, wholeNumber, withCaseFlags } from '../flags.js';
import { signals } from '../interruption.js';
import type { SlurmFlags } from './slurm.js';

interface Flags extends SlurmFlags, CaseFlags {
  slurm?: boolean;
}

/** Options that apply only with --slurm. */
const SLURM_OPTIONS = [
  new Option('--shards <count>', 'how many tasks share the cases (default: 1)').argParser(
    wholeNumber(1, MAX_SHARDS),
  ),
  new Option('--partition <names>', 'where to run; of several, each runs the whole suite').argParser(
    repeatable,
  ),
  new Option('--nodelist <names>', 'the same, for nodes').argParser(repeatable),
  new Option('--gres <resources>', 'as for sbatch, such as gpu:1'),
  new Option('--constraint <features>', 'as for sbatch'),
  new Option('--sbatch <option>', 'any other option, as in --sbatch=--time=30; repeatable').argParser(
    repeatable,
  ),
  new Option('--dry-run', 'print the script, and submit nothing'),
];

async function runHere(suites: string[], flags: Flags): Promise<void> {
  const stray = SLURM_OPTIONS.find((option) => option.attributeName() in flags);
  if (stray) {
    const hint = flags.shards ? '\n  hint: one share of the cases is --shard, as in --shard 2/8' : '';
    throw new InputError(`${stray.long} needs --slurm${hint}`);
  }
  (await import('../../execute/backend.js')).WORKER_BACKEND.warmUp?.();
  const [{ openSession, closeSession }, { progressView }, { runPlan }] = await Promise.all([
    import('../session.js'),
    import('../output/progress.js'),
    import('../../execute/run.js'),
  ]);
  const session = openSession(suites, flags);
  const progress = progressView(session.options.timings);
  const results = await runPlan(session.plan, {
    ...session.options,
    dump: flags.dump,
    shard: flags.shard,
    onProgress: progress.update,
  }).finally(progress.stop);
  await closeSession(session, results, 'run', flags.json);
}

async function run(suites: string[], flags: Flags): Promise<void> {
  signals.listen();
  const submitted = flags.resume && (await import('../../cluster/submission.js')).hasSubmission(flags.resume);
  if (!flags.slurm && !submitted) return runHere(suites, flags);
  for (const name of ['shard', 'dump'] as const)
    if (flags[name]) throw new InputError(`--${name} cannot be used in a run through Slurm`);
  return (await import('./slurm.js')).runThroughSlurm(suites, flags);
}

export function register(program: Command): void {
  const command = program
    .command('run')
    .description('run suites on every device, and write results and reports')
    .argument('[suites...]', 'suite files, or names of shipped suites such as bandwidth');
  withCaseFlags(command)
    .optionsGroup('Slurm:')
    .option('--slurm', 'submit a job array, wait for it, and merge its results')
    .action(run);
  for (const option of SLURM_OPTIONS) command.addOption(option);
}
