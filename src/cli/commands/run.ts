import { type Command, Option } from 'commander';
import type { SlurmRequest } from '../../commands/slurm/request.js';
import { InputError } from '../../core/protocol/errors.js';
import { EXIT, exitCodeOf } from '../exit-codes.js';
import { MAX_SHARDS, type RunFlags, repeatable, wholeNumber, withCaseFlags } from '../flags.js';
import { signals } from '../interruption.js';
import { warmUp } from '../warm-up.js';
import { inTurns } from '../watch.js';

interface Flags extends SlurmRequest, RunFlags {
  slurm?: boolean;
  dryRun?: boolean;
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
  await warmUp(flags);
  const { runInTerminal } = await import('../session.js');
  const { runSuites } = await import('../../commands/run/record.js');
  await inTurns(suites, flags, (turn) =>
    runInTerminal('run', { ...flags, ...turn }, (request) => runSuites(suites, request)),
  );
}

async function runThroughSlurm(suites: string[], flags: Flags): Promise<void> {
  for (const name of ['shard', 'dump', 'on', 'watch'] as const)
    if (flags[name]) throw new InputError(`--${name} cannot be used in a run through Slurm`);
  const { printPlace, printResults, resumeLine, terminalOptions } = await import('../session.js');
  const slurm = await import('../../commands/slurm/run.js');
  const request = { ...flags, ...terminalOptions() };
  if (flags.dryRun) {
    process.stdout.write((await slurm.prepareSlurm(suites, request)).scripts.join('\n'));
    return;
  }
  const { folder, stored, failures } = await slurm.runThroughSlurm(suites, {
    ...request,
    say: console.error,
    onResults: (results) => printResults(results, flags.json),
  });
  if (stored) printPlace(stored, flags.json);
  for (const failure of failures) console.error(`error: ${failure}`);
  if (stored?.results.run?.complete) process.exitCode = exitCodeOf(stored.results);
  else {
    console.error(`To submit only what is missing: ${resumeLine('run', folder, flags)}`);
    process.exitCode = request.signal.aborted ? EXIT.interrupted : EXIT.failed;
  }
}

async function run(suites: string[], flags: Flags): Promise<void> {
  signals.listen();
  const submitted =
    flags.resume && (await import('../../commands/slurm/submission.js')).hasSubmission(flags.resume);
  await (flags.slurm || submitted ? runThroughSlurm : runHere)(suites, flags);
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
