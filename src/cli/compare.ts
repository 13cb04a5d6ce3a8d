import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../protocol/errors.js';
import { COMPARISON_FORMATS } from '../report/formats.js';
import type { OutputFlags } from '../report/output.js';
import { EXIT } from './exit-codes.js';

interface Flags extends OutputFlags {
  failOnRegression?: number;
  strict?: boolean;
  pair?: [string, string][];
  json?: boolean;
}

/** The `%` is required, since 0.05 could mean 5% or 0.05%. */
function parseShare(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)%$/.test(text)) throw new InvalidArgumentError('Write a percentage, such as 5%.');
  return Number.parseFloat(text) / 100;
}

function addPair(text: string, pairs: [string, string][] = []): [string, string][] {
  const [base, next, ...rest] = text.split('=');
  if (!base || !next || rest.length > 0)
    throw new InvalidArgumentError('Write two devices, such as H100=H200.');
  return [...pairs, [base, next]];
}

async function compareRuns(base: string, next: string, flags: Flags): Promise<void> {
  const { compare } = await import('../compare/compare.js');
  const { chooseFormat, deliver, readTemplate, wantsColor } = await import('../report/output.js');
  const { renderComparison, summaryOf } = await import('../report/render-comparison.js');
  const { gapsOf } = await import('../compare/gate.js');
  const { readResults } = await import('../results/read.js');
  const format = flags.json ? 'json' : chooseFormat(flags, COMPARISON_FORMATS);
  const { failOnRegression: threshold, pair: pairs, strict } = flags;
  const [before, after] = [readResults(base), readResults(next)];
  const comparison = compare(before, after, { pairs, threshold });
  const complete = [before, after].every(({ run }) => run?.complete !== false);
  const gaps = strict ? gapsOf(comparison, { complete, devicesChosen: pairs !== undefined }) : [];
  comparison.notes.push(...gaps);
  const text = renderComparison(comparison, {
    format,
    runs: [
      { path: base, run: before.run },
      { path: next, run: after.run },
    ],
    threshold,
    template: readTemplate(flags.template),
    color: wantsColor(flags),
  });
  await deliver({ text, files: {} }, flags, [base, next]);
  if (flags.out || format !== 'terminal') console.error([...gaps, summaryOf(comparison)].join('\n'));
  if (threshold === undefined && !strict) return;
  if (comparison.cases.length === 0 && !strict)
    throw new InputError('the results have no case in common, so 0 cases were judged');
  if (gaps.length > 0 || comparison.cases.some(({ regression }) => regression))
    process.exitCode = EXIT.failed;
}

export function register(program: Command): void {
  program
    .command('compare')
    .description('a verdict for each case of two runs: faster, slower, same or unclear')
    .argument('<base>', 'the earlier results file, or its folder')
    .argument('<new>', 'the later one')
    .option(
      '--fail-on-regression <percent>',
      'exit 1 on a confident slowdown past this, such as 5%, or a case that now fails',
      parseShare,
    )
    .option('--strict', 'also exit 1 if a case went unjudged for any reason but noise, or none was judged')
    .option(
      '--pair <base=new>',
      'compare these two devices, each by id or part of its name; repeatable',
      addPair,
    )
    .option('-o, --out <file>', 'write to this file, whose ending tells the format')
    .option('--format <format>', COMPARISON_FORMATS.join(', '))
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .option('--template <file>', 'a Handlebars template to use in place of the shipped one')
    .action(compareRuns);
}
