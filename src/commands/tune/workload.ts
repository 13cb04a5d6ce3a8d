// The parameters that a benchmark's `weight` names tell the cases of a workload apart, and are not for a search to
// choose. It times the heaviest of those cases, and a setting must be right in all of them to win.

import { parse } from '../../core/expression/syntax/parse.js';
import { namesIn } from '../../core/expression/syntax/tree.js';
import type { FailedCase, Parameters } from '../../core/stored/results.js';
import type { Scheduler } from '../../pipeline/execute/scheduler.js';
import type { Task } from '../../pipeline/execute/task.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import type { Space } from '../../pipeline/plan/matrix/space.js';
import { groupBy } from '../../pipeline/results/group-by.js';
import { problemSize } from '../check/affordable.js';
import type { Random } from './random.js';
import { caseAt, type Region, regionsOf } from './search-space.js';
import { nearestPoint } from './starts.js';

type Bind = (cases: Case[]) => Task[];

/** Some settings are skipped, so a few are bound to find one that tells the weight. */
const LOOKED_AT = 20;

function heaviness(region: Region, tasksOf: Bind): number {
  const [task] = tasksOf(region.points.slice(0, LOOKED_AT).map((point) => caseAt(region, point)));
  return task ? (task.settings.weight ?? 0) * problemSize(task) : -1;
}

/** One for each value of `per`. */
export function searchedRegions(space: Space, per: string[], random: Random, tasksOf: Bind): Region[] {
  const { weight } = space.benchmark;
  if (!weight) return regionsOf(space, per, random);
  const part = ({ fixed }: Region, isPer: boolean): Parameters =>
    Object.fromEntries(Object.entries(fixed).filter(([name]) => per.includes(name) === isPer));
  const all = regionsOf(space, [...per, ...namesIn(parse(weight))], random);
  return groupBy(all, (region) => JSON.stringify(part(region, true))).map((own) => {
    const weights = own.map((region) => heaviness(region, tasksOf));
    const lead = own[weights.indexOf(Math.max(...weights))] as Region;
    const others = own.filter((region) => region !== lead);
    return { ...lead, fixed: part(lead, true), workload: { timed: part(lead, false), others } };
  });
}

/** How the setting of a case fails in another case of its workload, if it does. */
export async function failureInWorkload(
  each: Case,
  { workload }: Region,
  tasksOf: Bind,
  scheduler: Scheduler,
): Promise<FailedCase | undefined> {
  const alike = (workload?.others ?? []).flatMap((other) => {
    const point = nearestPoint(other, identityOf(each).parameters);
    return other.contains(point) ? caseAt(other, point) : [];
  });
  for (const task of tasksOf(alike)) {
    const failure = await scheduler.validate(task);
    if (failure && failure.status !== 'skipped') return failure;
  }
  return undefined;
}
