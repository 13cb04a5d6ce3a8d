// The quantity that a search optimises.

import { InputError } from '../../core/protocol/errors.js';
import type { Direction } from '../../core/stored/measurement.js';
import type { Bound, CaseResult } from '../../core/stored/results.js';
import type { Task } from '../../pipeline/execute/task.js';
import type { Benchmark } from '../../pipeline/suite/model.js';

export interface Objective {
  /** `time`, or the name of a metric. */
  name: string;
  unit: string;
  better: Direction;
  /** Which part of a measurement it is computed from. */
  reads: 'time' | 'steps' | 'energy' | 'nothing';
}

export const TIME: Objective = { name: 'time', unit: 'ns', better: 'lower', reads: 'time' };

/**
 * A case whose first samples are all this many times slower than the best is given up: noise cannot explain
 * that.
 */
const HOPELESS = 1.5;
/** A metric counts as proportional to the time, or to its inverse, if it strays by less than this share. */
const PROPORTIONAL = 0.01;

/** The metric of this name; without one, the first that has a direction and no bound, or else the time. */
export function objectiveOf(
  benchmark: Benchmark,
  task: Task | undefined,
  name?: string,
  bounds: Bound[] = [],
): Objective {
  const refuse = (why: string, hint: string): never => {
    throw new InputError(`--metric ${name}: ${why}\n  hint: ${hint}`);
  };
  const spec = benchmark.metrics.find((each) =>
    name
      ? each.name === name
      : (each.rate || each.better) && !bounds.some(({ metric }) => metric === each.name),
  );
  if (!spec) {
    if (name === undefined || name === TIME.name) return TIME;
    const names = [TIME, ...benchmark.metrics].map((each) => each.name);
    return refuse(`\`${benchmark.name}\` has no such metric`, `it has ${names.join(', ')}`);
  }
  if (!spec.rate && !spec.better && !spec.energy)
    refuse('the suite does not say which way is better', 'give it `better: higher` or `better: lower`');
  const {
    unit = '',
    better = 'higher',
    needsEnergy,
  } = task?.metrics.find((each) => each.name === spec.name) ?? {};
  if (needsEnergy) return { name: spec.name, unit, better, reads: 'energy' };
  const timed = spec.rate || /\btime\b/.test(spec.value.text) ? 'time' : 'nothing';
  return { name: spec.name, unit, better, reads: /\belapsed\s*\(/.test(spec.value.text) ? 'steps' : timed };
}

/** Only times add up to a workload's figure. */
export function workloadObjective({ name }: Benchmark, metric = TIME.name): Objective {
  if (metric === TIME.name) return TIME;
  throw new InputError(
    `--metric ${metric}: \`${name}\` has a \`weight\`, so it is tuned for its total time\n  hint: leave --metric out, or tune each of its shapes apart with --per`,
  );
}

/** A case's figure, if it has one and its time is above zero. */
export function figureOf(result: CaseResult, { name, reads }: Objective): number | undefined {
  if (result.status !== 'ok') return undefined;
  const time = result.time[result.statistic];
  if (reads !== 'nothing' && time <= 0) return undefined;
  return name === TIME.name ? time : result.metrics[name]?.value;
}

/** Higher is better. */
export function scoreOf(figure: number, { better }: Objective): number {
  return better === 'higher' ? figure : -figure;
}

/** The objective as a function of a case's time. Where it is not computed from that, the time itself. */
export function fromTimeOf(task: Task | undefined, { name, reads }: Objective): (time: number) => number {
  const metric = reads === 'time' && task?.metrics.find((each) => each.name === name);
  return (time) => (metric ? metric.valueAt({ time, elapsed: new Map() }) : time);
}

/** The time beyond which a case cannot come near the best figure, where the objective is a time or a rate. */
export function hopelessTime(task: Task, objective: Objective, best: number): number | undefined {
  if (objective.name === TIME.name) return best * HOPELESS;
  if (objective.reads !== 'time' || best <= 0) return undefined;
  const at = fromTimeOf(task, objective);
  const power = objective.better === 'higher' ? -1 : 1;
  const level = (best / at(1)) ** power;
  const proportional =
    level > 0 && Math.abs(at(level * HOPELESS) / best / HOPELESS ** power - 1) < PROPORTIONAL;
  return proportional ? level * HOPELESS : undefined;
}
