// The plans of the two sides, made so that a benchmark has one identity on both.

import { makePlan, matcherOf, type Plan, type Selection } from '../../pipeline/plan/plan.js';
import type { Loaded } from '../../pipeline/suite/load.js';
import type { Benchmark } from '../../pipeline/suite/model.js';

function titleOf({ suite, name }: Benchmark): string {
  return JSON.stringify([suite, name]);
}

/** A benchmark of the baseline takes the suite name of the new benchmark with its name, if that match is unique. */
function renamed(base: Benchmark[], next: Benchmark[]): Benchmark[] {
  const without = (some: Benchmark[], others: Benchmark[]): Benchmark[] => {
    const titles = new Set(others.map(titleOf));
    return some.filter((each) => !titles.has(titleOf(each)));
  };
  const [left, free] = [without(base, next), without(next, base)];
  const suitesOf = (some: Benchmark[], wanted: string): string[] => [
    ...new Set(some.filter(({ name }) => name === wanted).map(({ suite }) => suite)),
  ];
  return base.map((each) => {
    const [suite, rival] = suitesOf(free, each.name);
    const pairs = left.includes(each) && suitesOf(left, each.name).length === 1 && rival === undefined;
    return pairs && suite !== undefined ? { ...each, suite } : each;
  });
}

function hasValue(benchmarks: Benchmark[], wanted: string): boolean {
  return benchmarks.some(({ axes, lets }) =>
    [...axes.flatMap(({ names }) => names), ...lets].some(({ name }) => name === wanted),
  );
}

/** A flag may name what only the other side has. One that names nothing on either side is still refused. */
function planOf(own: Loaded, other: Loaded, { set = {}, filter = [], ignoreRequires }: Selection): Plan {
  const applies = (test: (benchmarks: Benchmark[]) => boolean): boolean =>
    test(own.benchmarks) || !test(other.benchmarks);
  const patterns = filter.filter((pattern) => applies((all) => all.some(matcherOf(pattern))));
  if (patterns.length === 0 && filter.length > 0) return makePlan({ ...own, benchmarks: [] });
  const values = Object.entries(set).filter(([name]) => applies((all) => hasValue(all, name)));
  return makePlan(own, { set: Object.fromEntries(values), filter: patterns, ignoreRequires });
}

/** `between` is called once the new side has read its files, and before the baseline reads its own. */
export function plansOf(
  baseline: Loaded,
  next: Loaded,
  selection: Selection,
  between?: () => void,
): [base: Plan, next: Plan] {
  const base = { ...baseline, benchmarks: renamed(baseline.benchmarks, next.benchmarks) };
  // The new side first, since its faults are the ones that the user can mend.
  const later = planOf(next, base, selection);
  between?.();
  return [planOf(base, next, selection), later];
}
