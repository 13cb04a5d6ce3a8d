import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, FailedCase, Results } from '../../core/stored/results.js';
import { timeOf } from '../results/rounds.js';
import type {
  CaseComparison,
  CompareOptions,
  Comparison,
  Side,
  UnmatchedCase,
  Verdict,
} from './comparison.js';
import { pairDevices } from './devices.js';
import { type Change, estimateChange } from './estimate.js';
import { caseNotes, exampleWarnings, runNotes } from './notes.js';
import { problemChanges } from './problem.js';
import { totalsOf } from './totals.js';
import { judgeAll } from './verdict.js';

export type { CaseComparison, CompareOptions, Comparison, Verdict } from './comparison.js';

type Match = [base: CaseResult, next: CaseResult];

function matchCases(base: Results, next: Results, pairs: Comparison['devices']): Match[] {
  const earlier = new Map(base.cases.map((result) => [result.device + caseKey(result), result]));
  return pairs.flatMap((pair) =>
    next.cases.flatMap((result): Match[] => {
      const match = result.device === pair.new.id && earlier.get(pair.base.id + caseKey(result));
      return match ? [[match, result]] : [];
    }),
  );
}

function sideOf(result: CaseResult): Side {
  const { device, status } = result;
  const isRight = result.status === 'ok' && !result.heldToBase?.failure;
  return isRight ? { device, status, time: timeOf(result) } : { device, status };
}

function unmatched({ cases }: Results, matched: CaseResult[]): UnmatchedCase[] {
  const seen = new Set(matched);
  return cases
    .filter((result) => !seen.has(result))
    .map((result) => {
      const { suite, benchmark, parameters } = result;
      return { suite, benchmark, parameters, ...sideOf(result) };
    });
}

function failureVerdict({ status, message }: FailedCase): Verdict {
  if (status === 'invalid') return 'wrong';
  return status === 'error' && message.includes('the build failed') ? 'unbuildable' : 'failed';
}

/** What the new side was spared. A result that fails the base's checks gets no ratio either. */
function changedTask([base, next]: Match): { reason: string; ratio?: null } | undefined {
  if (base.status !== 'ok' || next.status !== 'ok') return undefined;
  const [changes, failure] = [problemChanges(base, next).join('; '), next.heldToBase?.failure];
  if (failure)
    return { ratio: null, reason: `it fails with the base's data and checks, and ${changes}. ${failure}` };
  return changes ? { reason: changes } : undefined;
}

/** Why the new figure cannot be believed as the base's could. */
function lostTrust([base, next]: Match): string | undefined {
  if (base.status !== 'ok' || next.status !== 'ok') return undefined;
  if (base.validated && !next.validated) return 'was validated, now unvalidated';
  const [before, after] = [base, next].map(({ warnings }) =>
    warnings.some(({ code }) => code === 'impossible'),
  );
  return after && !before ? 'its rate is now impossible for the device' : undefined;
}

/**
 * Compares one case without regard to the others. The verdict is `unclear` for now; where an estimate is
 * returned too, `judgeAll` decides it.
 */
function examine([base, next]: Match): { entry: CaseComparison; estimate?: Change } {
  const { suite, benchmark, parameters } = next;
  const entry: CaseComparison = {
    suite,
    benchmark,
    parameters,
    base: sideOf(base),
    new: sideOf(next),
    verdict: 'unclear',
    ratio: null,
    weight: base.weight ?? next.weight,
    notes: [],
    regression: false,
  };
  if (next.status !== 'ok') {
    const change = base.status === next.status ? 'still' : `was ${base.status}, now`;
    const regression = base.status === 'ok' && next.status !== 'skipped';
    const verdict = regression ? failureVerdict(next) : entry.verdict;
    return { entry: { ...entry, verdict, reason: `${change} ${next.status}: ${next.message}`, regression } };
  }
  if (base.status !== 'ok') return { entry: { ...entry, reason: `was ${base.status}, now ok` } };
  const ratio = timeOf(base) > 0 && timeOf(next) > 0 ? timeOf(next) / timeOf(base) : null;
  const timed = { ...entry, ratio, notes: caseNotes(base, next) };
  const estimate = estimateChange(base, next);
  return typeof estimate === 'string'
    ? { entry: { ...timed, reason: estimate } }
    : { entry: estimate.paired ? { ...timed, ratio: Math.exp(estimate.overall) } : timed, estimate };
}

/**
 * Gives a verdict on each case that `base` and `next` both have.
 * Throws an `InputError` where their devices cannot be paired.
 */
export function compare(base: Results, next: Results, options: CompareOptions = {}): Comparison {
  const devices = pairDevices(base.devices, next.devices, options.pairs ?? []);
  const matches = matchCases(base, next, devices);
  const examined = matches.map(examine);
  const judgements = judgeAll(examined.flatMap(({ estimate }) => estimate ?? [])).values();
  const limit = 1 + (options.threshold ?? 0);
  const cases = examined.map(({ entry, estimate }, place): CaseComparison => {
    const match = matches[place] as Match;
    const judgement = estimate && judgements.next().value;
    const regression = judgement?.verdict === 'slower' && (entry.ratio ?? 0) > limit;
    // Work that is left out makes a case faster, so only a slowdown can still be believed.
    const changed = changedTask(match);
    if (changed && !regression)
      return { ...entry, ...changed, reason: [changed.reason, entry.reason ?? []].flat().join('; ') };
    if (!judgement) return entry;
    const reason = judgement.verdict !== 'slower' && lostTrust(match);
    if (reason) return { ...entry, reason };
    return {
      ...entry,
      ...judgement,
      regression,
      notes: [...entry.notes, ...(changed ? ['its task changed'] : [])],
    };
  });
  const [removed, added] = [base, next].map((results, side) =>
    unmatched(
      results,
      matches.map((match) => match[side] as CaseResult),
    ),
  ) as [UnmatchedCase[], UnmatchedCase[]];
  const totals = totalsOf(cases, removed);
  return {
    devices,
    cases,
    ...(totals.length > 0 && { totals }),
    added,
    removed,
    notes: runNotes(base, next, devices),
    warnings: exampleWarnings(matches),
  };
}
