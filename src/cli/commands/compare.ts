import { existsSync, statSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Judged } from '../../commands/compare/judge.js';
import type { CompareRequest } from '../../commands/compare/suites.js';
import { InputError } from '../../core/protocol/errors.js';
import { COMPARISON_FORMATS, checkTemplateFormat } from '../../pipeline/report/formats.js';
import type { OutputFlags } from '../../pipeline/report/output.js';
import { EXIT } from '../exit-codes.js';
import { ALLOW_PROGRAMS, duration, SHARD, watchOption, withMeasuringFlags } from '../flags.js';
import { signals } from '../interruption.js';
import { warmUp } from '../warm-up.js';
import { inTurns, type Turn } from '../watch.js';

const WITH_SUITES = 'With suites:';

/** The other flags have the names of the request's options. */
interface Flags extends OutputFlags, Omit<CompareRequest, 'against'> {
  against?: string;
  device?: string[];
  failOnRegression?: number;
  pair?: [string, string][];
  json?: boolean;
  watch?: boolean;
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

/** A YAML file is a suite, and so is the name of a shipped one where no file or folder has that name. */
async function isSuite(path: string): Promise<boolean> {
  if (/^[\w-]+$/.test(path) && !statSync(path, { throwIfNoEntry: false }))
    return (await import('../../pipeline/suite/shipped.js')).shippedNames().includes(path);
  return /\.ya?ml$/i.test(path);
}

/** The two sides as the user named them, and whether they are to be measured now. */
async function sidesOf(
  words: string[],
  flags: Flags,
  command: Command,
): Promise<{ base: string; next: string; suites: boolean }> {
  const [base, next, extra] = flags.against === undefined ? words : [flags.against, ...words];
  if (base === undefined || next === undefined || extra !== undefined)
    throw new InputError(
      flags.against === undefined
        ? 'name two runs or two suites\n  hint: to compare a suite with its last commit, use `bench compare --against HEAD SUITE`'
        : '--against takes a revision and then one suite, as in `bench compare --against HEAD suite.yaml`',
    );
  const suites = flags.against !== undefined || (await isSuite(next));
  if (flags.against === undefined && suites !== (await isSuite(base))) {
    const [suite, other] = suites ? [next, base] : [base, next];
    throw new InputError(
      existsSync(other)
        ? `${suite} is a suite, and ${other} is not\n  hint: compare two suites (.yaml), or the results of two runs`
        : `there is no file or shipped suite \`${other}\`\n  hint: to compare with a revision, use \`bench compare --against REVISION ${suite}\``,
    );
  }
  if (suites && flags.pair)
    throw new InputError('--pair is for results; two suites run on the same devices, which --device chooses');
  const stray = command.options.find(
    (option) => option.helpGroupHeading === WITH_SUITES && option.attributeName() in flags,
  );
  if (stray && !suites)
    throw new InputError(`${stray.long} is for suites, and these are results, which are already measured`);
  return { base, next, suites };
}

/** Refuses a faulty format or template now, before anything is measured. */
async function printerFor(
  base: string,
  next: string,
  flags: Flags,
  inputs: string[],
): Promise<(judged: Judged) => Promise<void>> {
  const { chooseFormat, deliver, readTemplate, wantsColor } = await import('../../pipeline/report/output.js');
  const { renderComparison, summaryOf } = await import('../../pipeline/report/render-comparison.js');
  const format = flags.json ? 'json' : chooseFormat(flags, COMPARISON_FORMATS);
  const template = readTemplate(flags.template);
  checkTemplateFormat(template, format);
  if (template !== undefined) (await import('../../pipeline/report/templates.js')).checkTemplate(template);
  return async (judged) => {
    const { comparison, gaps } = judged;
    const text = renderComparison(comparison, {
      format,
      runs: [
        { path: flags.against === undefined ? base : `${next} at ${base}`, run: judged.base.run },
        { path: next, run: judged.next.run },
      ],
      threshold: flags.failOnRegression,
      template,
      color: wantsColor(flags),
    });
    await deliver({ text, files: {} }, flags, inputs);
    if (flags.out || format !== 'terminal') console.error([...gaps, summaryOf(comparison)].join('\n'));
    if (flags.requireFaster !== undefined)
      console.error(`The edit ${judged.gate === 'passed' ? 'passes' : 'is refused'}.`);
  };
}

async function ofResults(base: string, next: string, flags: Flags): Promise<Judged> {
  const print = await printerFor(base, next, flags, [base, next]);
  const { readResults } = await import('../../pipeline/results/read.js');
  const { judge } = await import('../../commands/compare/judge.js');
  const { pair: pairs, failOnRegression: threshold } = flags;
  const judged = judge({ base: readResults(base), next: readResults(next) }, { ...flags, pairs, threshold });
  await print(judged);
  return judged;
}

async function ofSuites(base: string, next: string, flags: Flags & Turn): Promise<Judged> {
  const print = await printerFor(base, next, flags, []);
  const { checkDestination } = await import('../../pipeline/report/output.js');
  const { withProgress } = await import('../session.js');
  const { compareSuites } = await import('../../commands/compare/suites.js');
  return withProgress(flags, (options, stopProgress) =>
    compareSuites(base, next, {
      ...flags,
      ...options,
      against: flags.against !== undefined,
      threshold: flags.failOnRegression,
      onStart(inputs) {
        checkDestination(flags, inputs);
        signals.defer();
      },
      async onJudged(judged) {
        stopProgress();
        if (!flags.superseded?.aborted) await print(judged);
      },
    }),
  );
}

async function compareRuns(words: string[], flags: Flags, command: Command): Promise<void> {
  const { base, next, suites } = await sidesOf(words, flags, command);
  if (suites) await warmUp(flags);
  await inTurns(flags.against === undefined ? [base, next] : [next], flags, async (turn) => {
    const {
      complete,
      gate,
      next: results,
    } = await (suites ? ofSuites : ofResults)(base, next, { ...flags, ...turn });
    if (suites && !complete) process.exitCode = signals.signal.aborted ? EXIT.interrupted : EXIT.failed;
    else if (gate === 'empty')
      throw new InputError('the results have no case in common, so 0 cases were judged');
    else if (gate === 'failed') process.exitCode = EXIT.failed;
    return { results };
  });
}

export function register(program: Command): void {
  const command = program
    .command('compare')
    .description('a verdict for each case of two runs or two suites: faster, slower, same or unclear')
    .usage('[options] <base> <new>\n       bench compare [options] --against <revision> <suite>')
    .argument(
      '[sides...]',
      'the earlier and the later: results files or their folders, or suites to measure now',
    )
    .option(
      '--fail-on-regression <percent>',
      'exit 1 on a confident slowdown past this, such as 5%, or a case that now fails',
      parseShare,
    )
    .option('--strict', 'also exit 1 if a case went unjudged for any reason but noise, or none was judged')
    .option(
      '--require-faster <percent>',
      'exit 0 only if the new side is right, saves this much time, and is nowhere slower',
      parseShare,
    )
    .option(
      '--pair <base=new>',
      'compare these two devices, each by id or part of its name; repeatable',
      addPair,
    )
    .option('-o, --out <file>', 'write to this file, whose ending tells the format')
    .option('--format <format>', COMPARISON_FORMATS.join(', '))
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .option('--template <file>', 'a Handlebars template to use in place of the shipped one')
    .optionsGroup(WITH_SUITES)
    .option('--against <revision>', 'take the old side of the suite from git, as in HEAD or origin/main')
    .option(
      '--time <duration>',
      'the most to spend on a case whose verdict is not yet clear (default: 2s)',
      duration,
    )
    .option(...ALLOW_PROGRAMS)
    .option('--save <dir>', "keep both sides' results there, in base/ and new/")
    .option('--force', 'replace earlier results in that folder')
    .option(...SHARD)
    .addOption(watchOption());
  withMeasuringFlags(command).action(compareRuns);
}
