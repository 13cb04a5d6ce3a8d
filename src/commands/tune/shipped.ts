// The setting that is shipped today: a benchmark's `baseline`, or else the one case that it has without a sweep by
// `--set`, as a captured one does. A search starts there, and says what its winner gains.

import { InputError } from '../../core/protocol/errors.js';
import type { Search } from '../../core/stored/results.js';
import { baselineOf, type Case, identityOf } from '../../pipeline/plan/case.js';
import { makePlan, type Plan } from '../../pipeline/plan/plan.js';
import { intervalOf } from '../../pipeline/results/ratio.js';
import { loadSuites } from '../../pipeline/suite/load.js';
import { estimateChange } from '../../pipeline/verdicts/estimate.js';
import { rulesFor } from './finalists.js';
import type { Searcher } from './search.js';
import type { Region } from './search-space.js';

export interface Shipped {
  plan: Plan;
  case: Case;
}

/** Nothing where the suites make no plan without the sweeps. */
export function withoutSweeps(plan: Plan, per: string[]): Plan | undefined {
  const all = Object.entries(plan.selection.set ?? {});
  const kept = all.filter(([name, values]) => values.length === 1 || per.includes(name));
  if (kept.length === all.length) return plan;
  try {
    return makePlan(loadSuites(plan.paths), { ...plan.selection, set: Object.fromEntries(kept) });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Parameters that a `baseline` does not name have their first values. */
export function shippedIn(plan: Plan | undefined, region: Region): Shipped | undefined {
  const { suite, name } = region.space.benchmark;
  const space = plan?.spaces.find(({ benchmark }) => benchmark.suite === suite && benchmark.name === name);
  if (!plan || !space || region.size === 1) return undefined;
  const baseline = baselineOf(space.benchmark);
  const wanted = { ...baseline, ...region.fixed, ...region.workload?.timed };
  const choices = space.benchmark.axes.map(({ names, rows }) =>
    rows.flatMap((row, at) =>
      names.every((each, column) => String(wanted[each.name] ?? row[column]) === String(row[column]))
        ? at
        : [],
    ),
  );
  if (choices.some(({ length }) => length === 0 || (length > 1 && !baseline))) return undefined;
  const position = Int32Array.from(choices, ([first = 0]) => first);
  return space.contains(position) ? { plan, case: space.caseAt(position) } : undefined;
}

/** Times the two interleaved. Nothing where either fails, or they cannot be compared. */
export async function gainOver(shipped: Shipped, winner: Case, { setup }: Searcher): Promise<Search['gain']> {
  const { scheduler, tasksOf, objective, rounds } = setup;
  const today = scheduler.withPlan(shipped.plan).taskOf(shipped.case);
  if ('status' in today || objective.reads === 'nothing' || objective.reads === 'energy') return undefined;
  const tasks = [today, ...tasksOf([winner])];
  const [before, after] = await scheduler.pair(tasks, rulesFor(tasks, objective, rounds));
  if (
    before?.status !== 'ok' ||
    after?.status !== 'ok' ||
    JSON.stringify(before.work) !== JSON.stringify(after.work)
  )
    return undefined;
  const change = estimateChange(after, before);
  if (typeof change === 'string') return undefined;
  return {
    over: identityOf(shipped.case).parameters,
    speedup: Math.exp(change.overall),
    interval: intervalOf(change),
  };
}
