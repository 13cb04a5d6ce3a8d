import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseBound } from '../../commands/tune/bounds.js';
import type { Budget } from '../../commands/tune/search.js';
import type { StrategyName } from '../../commands/tune/strategies/index.js';
import type { TuneSettings } from '../../commands/tune/tune.js';
import { parseDuration } from '../../core/protocol/quantities.js';
import type { Bound } from '../../core/stored/results.js';
import { EXIT } from '../exit-codes.js';
import { type RunFlags, repeatable, withRunFlags } from '../flags.js';
import { warmUp } from '../warm-up.js';

type Flags = RunFlags & Partial<TuneSettings>;

const STRATEGIES: StrategyName[] = ['bayesian', 'random'];

function parseBudget(text: string): Budget {
  if (/^\d+$/.test(text) && Number(text) > 0)
    return { cases: Math.min(Number(text), Number.MAX_SAFE_INTEGER) };
  const time = parseDuration(text);
  if (time !== undefined) return { time };
  throw new InvalidArgumentError('It is a count of cases, as in 200, or a duration, as in 90s or 5m.');
}

function parseNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())];
}

function bound(text: string, earlier: Bound[] = []): Bound[] {
  const parsed = parseBound(text);
  if (parsed) return [...earlier, parsed];
  throw new InvalidArgumentError(
    "It is a metric and its limit, in quotes, as in 'error < 1e-4' or 'time <= 2ms'.",
  );
}

async function action(suites: string[], flags: Flags): Promise<void> {
  await warmUp(flags);
  const { printBeside, runInTerminal } = await import('../session.js');
  const { describeWinners } = await import('../output/winners.js');
  const { tuneSuites } = await import('../../commands/tune/tune.js');
  const { results, outcomes, unsolved } = await runInTerminal('tune', flags, (request) =>
    tuneSuites(suites, request),
  );
  printBeside(describeWinners(outcomes, results), flags.json);
  if (unsolved) process.exitCode ||= EXIT.failed;
}

export function register(program: Command): void {
  const command = program
    .command('tune')
    .description('search for the best case of each benchmark, without running them all')
    .argument('[suites...]', 'suite files, or names of shipped suites')
    .option(
      '--budget <cases or duration>',
      'for each search: distinct cases, as in 200, or a duration, as in 5m (default: 100)',
      parseBudget,
    )
    .option('--metric <name>', 'time, or a metric (default: the first that has a direction, else time)')
    .option('--bound <condition>', "what a winner must meet, as in 'error < 1e-4'; repeatable", bound)
    .option('--from <results>', 'start with the best cases of these results; repeatable', repeatable)
    .option('--per <names>', 'tune apart for each value of these parameters, as in n or m,n', parseNames)
    .addOption(
      new Option('--strategy <name>', 'how to choose cases (default: bayesian)').choices(STRATEGIES),
    );
  withRunFlags(command).action(action);
}
