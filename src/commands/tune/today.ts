// Today's setting: a benchmark's `baseline`, or else the one case that it has without a sweep by `--set`, as a
// captured one does. A search starts there, and says what its winner gains.

import { InputError } from '../../core/protocol/errors.js';
import type { MeasuredCase, Parameters, Search } from '../../core/stored/results.js';
import { baselineOf, type Case } from '../../pipeline/plan/case.js';
import type { Space } from '../../pipeline/plan/matrix/space.js';
import { makePlan, type Plan } from '../../pipeline/plan/plan.js';
import type { Group } from '../../pipeline/results/group-by.js';
import { intervalOf, ratioOf, sampledFigure } from '../../pipeline/results/ratio.js';
import { totalTime } from '../../pipeline/results/workload.js';
import { estimateChange } from '../../pipeline/verdicts/estimate.js';
import type { Decision } from './decision.js';
import { interleaved } from './finalists.js';
import type { SearchSetup } from './search.js';
import type { Region } from './search-space.js';
import { areMeasured } from './trial.js';
import { isTotal, shapeNames } from './workload.js';

export interface Today {
  plan: Plan;
  /** One for each case of a setting. */
  cases: Group<Case>;
}

/** Nothing where the suites make no plan without the sweeps. */
export function withoutSweeps(plan: Plan, per: string[]): Plan | undefined {
  const all = Object.entries(plan.selection.set ?? {});
  const sizes = [...per, ...plan.spaces.flatMap(({ benchmark }) => shapeNames(benchmark))];
  const kept = all.filter(([name, values]) => values.length === 1 || sizes.includes(name));
  if (kept.length === all.length) return plan;
  try {
    return makePlan(plan.reload(), { ...plan.selection, set: Object.fromEntries(kept) });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Parameters that a `baseline` does not name have their first values. */
function caseWith(size: Parameters, space: Space): Case | undefined {
  const baseline = baselineOf(space.benchmark);
  const wanted = { ...baseline, ...size };
  const choices = space.benchmark.axes.map(({ names, rows }) =>
    rows.flatMap((row, at) =>
      names.every((each, column) => String(wanted[each.name] ?? row[column]) === String(row[column]))
        ? at
        : [],
    ),
  );
  if (choices.some(({ length }) => length === 0 || (length > 1 && !baseline))) return undefined;
  const position = Int32Array.from(choices, ([first = 0]) => first);
  return space.contains(position) ? space.caseAt(position) : undefined;
}

export function todayIn(plan: Plan | undefined, region: Region): Today | undefined {
  const { suite, name } = region.space.benchmark;
  const space = plan?.spaces.find(({ benchmark }) => benchmark.suite === suite && benchmark.name === name);
  if (!plan || !space || region.size === 1) return undefined;
  const shapes = region.workload?.timed ?? [{ parameters: {} }];
  const cases = shapes.map(({ parameters }) => caseWith({ ...region.fixed, ...parameters }, space));
  return cases.every((each) => each !== undefined) ? { plan, cases: cases as Group<Case> } : undefined;
}

/** Times it interleaved with the winner, which is struck if it fails now. Nothing where the two cannot be compared. */
export async function gainOver(
  today: Today,
  decision: Decision,
  setup: SearchSetup,
): Promise<Search['gain']> {
  const [winner] = decision.winners;
  const { scheduler, tasksOf, objective, region } = setup;
  const tasks = today.cases.map((each) => scheduler.withPlan(today.plan).taskOf(each));
  if (
    !winner ||
    !tasks.every((task) => 'job' in task) ||
    objective.reads === 'nothing' ||
    objective.reads === 'energy'
  )
    return undefined;
  const [before, after] = await interleaved([tasks, tasksOf(winner.trial.cases)], setup);
  const failure = after?.find((result) => result.status !== 'ok');
  if (failure) {
    decision.strike(winner.trial, failure, winner.twins);
    return gainOver(today, decision, setup);
  }
  if (!before || !after || !areMeasured(before) || !areMeasured(after)) return undefined;
  const comparable = before.every((base, at) => {
    const next = after[at] ?? base;
    return (
      JSON.stringify(base.work) === JSON.stringify(next.work) &&
      typeof estimateChange(next, base) !== 'string'
    );
  });
  const timeOf = isTotal(region) ? totalTime : ([only]: Group<MeasuredCase>) => sampledFigure(only);
  const ratio = ratioOf(timeOf(after), timeOf(before));
  if (!comparable || !ratio) return undefined;
  const shape = shapeNames(region.space.benchmark);
  const over = Object.entries(before[0].parameters).filter(([name]) => !shape.includes(name));
  const pinned = over.flatMap(([name]) =>
    today.plan.selection.set?.[name] && !(name in region.fixed) ? name : [],
  );
  return {
    over: Object.fromEntries(over),
    ...(pinned.length > 0 && { pinned }),
    speedup: Math.exp(ratio.overall),
    interval: intervalOf(ratio),
  };
}
