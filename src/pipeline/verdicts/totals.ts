// One figure for each benchmark whose cases have weights: the time of the whole workload.

import { groupBy } from '../results/group-by.js';
import { directionOf } from '../results/ratio.js';
import type { CaseComparison, UnmatchedCase } from './comparison.js';
import { isSame } from './verdict.js';

type Weighted = CaseComparison & { weight: number };

function isWeighted(each: CaseComparison): each is Weighted {
  return each.weight !== undefined;
}

function totalOf(cases: CaseComparison[], removed: UnmatchedCase[]): CaseComparison {
  const all = cases.filter(isWeighted);
  const { suite, benchmark, base, new: next } = all[0] as Weighted;
  // A case that never came to run on either side has no weight.
  const missing = cases.length - all.length;
  const counted = all.filter(({ weight }) => weight > 0);
  const isPartial = removed.some(
    (each) => each.suite === suite && each.benchmark === benchmark && each.device === base.device,
  );
  const total: CaseComparison = {
    suite,
    benchmark,
    parameters: {},
    base,
    new: next,
    verdict: 'unclear',
    ratio: null,
    notes: [
      ...new Set(counted.flatMap(({ notes }) => notes)),
      ...(missing > 0 ? [`without ${missing} case${missing > 1 ? 's' : ''} that did not run`] : []),
    ],
    regression: false,
  };
  const sum = (factor: (each: Weighted) => number | null | undefined): number =>
    counted.reduce(
      (time, each) => time + each.weight * (each.base.time ?? Number.NaN) * (factor(each) ?? Number.NaN),
      0,
    );
  const time = sum(() => 1);
  const [ratio, low, high] = [
    sum((each) => each.ratio),
    sum((each) => each.interval?.low),
    sum((each) => each.interval?.high),
  ].map((each) => each / time) as [number, number, number];
  // A case that stands for no launch must still be right.
  if (isPartial || Number.isNaN(low) || all.some(({ base, interval }) => base.status === 'ok' && !interval))
    return {
      ...total,
      base: { ...base, time: undefined },
      new: { ...next, time: undefined },
      reason: 'not all its cases could be compared',
    };
  const interval = { low, high };
  const direction = directionOf(interval);
  const verdict = direction !== 'level' ? direction : isSame(interval) ? 'same' : 'unclear';
  const reason = verdict === 'unclear' ? 'its cases vary too much to tell' : undefined;
  return {
    ...total,
    base: { ...base, time },
    new: { ...next, time: time * ratio },
    verdict,
    ratio,
    interval,
    reason,
  };
}

/** The bounds of the cases' intervals are added up, so the total's holds even if their errors all lean one way. */
export function totalsOf(cases: CaseComparison[], removed: UnmatchedCase[]): CaseComparison[] {
  return groupBy(cases, (each) => JSON.stringify([each.suite, each.benchmark, each.new.device]))
    .filter((all) => all.filter(({ weight = 0 }) => weight > 0).length > 1)
    .map((all) => totalOf(all, removed));
}
