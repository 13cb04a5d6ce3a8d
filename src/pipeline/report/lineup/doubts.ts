import type { CaseResult, FailedCase, MeasuredCase, Results, Warning } from '../../../core/stored/results.js';
import { type Group, groupBy } from '../../results/group-by.js';
import { isAboutCode, isMinor } from '../../results/warnings.js';
import { listed } from '../text/text.js';
import { counted, formatCount } from '../text/units.js';
import { isMeasured } from './group.js';

export const NOISY = 'noisy';

const UNVALIDATED = 'unvalidated';

const UNVALIDATED_WARNING: Warning = {
  code: UNVALIDATED,
  message: 'nothing checked that the output is right',
  remedy: 'add `validate` to the benchmark',
};

const UNPROVEN_WARNING: Warning = {
  code: UNVALIDATED,
  message: 'the checks hold, but do not show that the timed runs are right',
  remedy: "the case's next warning says why",
};

/** Every reason to doubt a figure, and what the compiler said of its kernels. */
export function doubtsOf({ validated, warnings, checks = [] }: MeasuredCase): Warning[] {
  return validated ? warnings : [checks.length > 0 ? UNPROVEN_WARNING : UNVALIDATED_WARNING, ...warnings];
}

/** The words that stand beside a doubtful figure. */
export function marksOf(result: MeasuredCase): string[] {
  return codesOf(doubtsOf(result).filter((warning) => !isAboutCode(warning)));
}

/** Whether nothing but noise makes a figure doubtful, so that it is still roughly right. */
export function isSteadyOrNoisy(result: MeasuredCase): boolean {
  return marksOf(result).every((code) => code === NOISY || code === 'drift');
}

/** Fewer noisy figures than this say nothing about the machine. */
const FEWEST_NOISY = 5;

/** Where most of a device's figures are noisy, their share: `34 of 35 figures`. */
export function noiseOf(cases: CaseResult[]): string | undefined {
  const measured = cases.filter(isMeasured);
  const noisy = measured.filter(hasWideMargin).length;
  if (noisy < FEWEST_NOISY || noisy <= measured.length / 2) return undefined;
  return `${formatCount(noisy)} of ${counted(measured.length, 'figure')}`;
}

/** One sentence for all the devices on noisy machines, or none. */
export function noiseNotice(devices: { name: string; noise?: string }[]): string[] {
  const shares = devices.flatMap(({ name, noise }) => (noise ? `${noise} on ${name}` : []));
  if (shares.length === 0) return [];
  return [
    `The machine was noisy: ${listed(shares)} have a ± above 5%. Stop other work on it, or run with more \`--rounds\`.`,
  ];
}

/** Whether a case is noisy by its ±, as opposed to having too few samples for one. */
export function hasWideMargin({ warnings, time }: MeasuredCase): boolean {
  return time.interval !== undefined && warnings.some(({ code }) => code === NOISY);
}

/** A figure's doubts, less the noise that its ± shows where `noiseNotice` has already explained it. */
export function ownDoubts(result: MeasuredCase, noisyMachine: boolean): Warning[] {
  const told = noisyMachine && hasWideMargin(result);
  return doubtsOf(result).filter(({ code }) => !(told && code === NOISY));
}

export function codesOf(doubts: Warning[]): string[] {
  return [...new Set(doubts.map(({ code }) => code))];
}

/** The codes of the doubts that matter, and those of the minor ones in parentheses. Either may be empty. */
export function splitCodes(doubts: Warning[]): [major: string, minor: string] {
  const minor = codesOf(doubts.filter(isMinor)).join(', ');
  return [codesOf(doubts.filter((doubt) => !isMinor(doubt))).join(', '), minor && `(${minor})`];
}

export interface Doubt extends Warning {
  cases: Group<MeasuredCase>;
  /** Whether the cases word it differently; `message` is then the first one's. */
  varies: boolean;
}

/** One entry for each warning code, and for each of the compiler's messages. */
export function groupDoubts(cases: MeasuredCase[], doubts = doubtsOf): Doubt[] {
  const all = cases.flatMap((result) => doubts(result).map((warning) => ({ result, warning })));
  return groupBy(all, ({ warning: { code, message } }) => (code === 'compiler' ? message : code)).map(
    ([first, ...rest]) => ({
      ...first.warning,
      cases: [
        first.result,
        ...new Set(rest.map(({ result }) => result).filter((result) => result !== first.result)),
      ],
      varies: rest.some(({ warning }) => warning.message !== first.warning.message),
    }),
  );
}

/** Cases without figures, by status and message. Failures come before skips. */
export function groupFailures(cases: CaseResult[]): Group<FailedCase>[] {
  const failed = cases.filter((result) => result.status !== 'ok');
  return groupBy(failed, ({ status, message }) => `${status} ${message}`).sort(
    ([a], [b]) => Number(a.status === 'skipped') - Number(b.status === 'skipped'),
  );
}

/** `14 ok, 2 skipped` */
export function tally(cases: CaseResult[]): string {
  const groups = groupBy(cases, ({ status }) => status);
  groups.sort(([a], [b]) => Number(b.status === 'ok') - Number(a.status === 'ok'));
  return groups.map((group) => `${group.length.toLocaleString('en-US')} ${group[0].status}`).join(', ');
}

/** The largest 2-norm of a check's errors, or zero. */
export function errorNormOf({ checks = [] }: MeasuredCase): number {
  return checks.reduce((largest, { errorNorm }) => Math.max(largest, errorNorm), 0);
}

/** Why a file holds only part of a run; undefined if it is complete. */
export function incompleteness({ run, cases }: Results): string | undefined {
  if (!run || (run.complete && !run.shard)) return undefined;
  const cause = run.shard
    ? `this is shard ${run.shard.index} of ${run.shard.count}`
    : 'it was interrupted, or shards are missing';
  return `The run is incomplete: ${cause}. It holds ${counted(cases.length, 'case')}.`;
}

export function isFailure({ status }: CaseResult): boolean {
  return status !== 'ok' && status !== 'skipped';
}
