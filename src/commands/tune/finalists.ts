// The finalists of a search are interleaved, and ranked by their ratios to each other.

import { isClearOf, marginOf } from '../../core/stats/pairs.js';
import { median } from '../../core/stats/summary.js';
import type { CaseResult, Interval, MeasuredCase } from '../../core/stored/results.js';
import type { SliceRules } from '../../pipeline/execute/interleave.js';
import type { Pass } from '../../pipeline/execute/scheduler.js';
import type { Task } from '../../pipeline/execute/task.js';
import type { Group } from '../../pipeline/results/group-by.js';
import {
  directionOf,
  type Figure,
  intervalOf,
  LEAST_EFFECT,
  ratioOf,
  sampledFigure,
} from '../../pipeline/results/ratio.js';
import { timeOf } from '../../pipeline/results/rounds.js';
import { addedUp, totalTime } from '../../pipeline/results/workload.js';
import { fromTimeOf, type Objective, scoreOf, TIME } from './objective.js';
import type { SearchSetup } from './search.js';

export interface Finalist {
  /** One for each case of the setting. */
  results: Group<MeasuredCase>;
  figure: number;
}

const ANYTHING: Interval = { low: -Infinity, high: Infinity };

/** The best first. Pairs need not agree on an order, so the best is the one that gains most on all the others. */
function ranked<F extends Figure>(figures: F[], objective: Objective): F[] {
  const positive = figures.every(({ value }) => value > 0);
  const gainOf = (own: F): number =>
    positive ? figures.reduce((total, other) => total + (ratioOf(other, own)?.overall ?? 0), 0) : own.value;
  return figures
    .map((figure) => ({ figure, score: scoreOf(gainOf(figure), objective) }))
    .sort((a, b) => b.score - a.score)
    .map(({ figure }) => figure);
}

/** The finalists share the time that each would have had alone, and stop once each one's distance from the best is known. */
function rulesFor(finalists: Task[][], objective: Objective, rounds: number): SliceRules {
  const limits = finalists.flat().map(({ settings }) => settings.iterations);
  const precision = Math.min(...limits.map((each) => each.precision));
  return {
    time: limits.reduce((total, { time }) => total + time, 0),
    samples: {
      min: Math.max(...limits.map(({ min }) => min)),
      max: Math.max(...limits.map(({ max }) => max)),
    },
    rounds,
    isSettled: (slicesOfTasks, tasks) => {
      const slicesOf = new Map(tasks.map(({ record }, at) => [record, slicesOfTasks[at] ?? []]));
      const running = finalists.filter((own) => own.every(({ record }) => slicesOf.has(record)));
      const times = running.map((own) =>
        addedUp(
          own.map(({ record }) =>
            (slicesOf.get(record) ?? []).map((time) => time * (own.length > 1 ? (record.weight ?? 1) : 1)),
          ),
        ),
      );
      const values = times.map((slices, at) => slices.map(fromTimeOf(running[at]?.[0], objective)));
      // Where the objective has no ratios, those of the times show how long to go on.
      const usable = objective.reads === 'time' && values.flat().every((each) => each > 0 && each < Infinity);
      const figures = ranked(
        (usable ? values : times).map((slices) => ({ value: median(slices), pairing: { id: '', slices } })),
        usable ? objective : TIME,
      );
      return figures.every((figure) => {
        const ratio = ratioOf(figures[0] ?? figure, figure);
        const tie = [1 / LEAST_EFFECT, LEAST_EFFECT];
        return ratio && (marginOf(ratio) <= precision || isClearOf(ratio, tie, running.length));
      });
    },
  };
}

/** The results of each setting's tasks, all timed together. None after an abort. With a `pass`, they are logged under it. */
export async function interleaved(
  settings: Task[][],
  { scheduler, objective, rounds, signal }: SearchSetup,
  pass?: Pass,
): Promise<Group<CaseResult>[]> {
  const results = await scheduler.pair(settings.flat(), rulesFor(settings, objective, rounds), { pass });
  return signal?.aborted ? [] : settings.map(({ length }) => results.splice(0, length) as Group<CaseResult>);
}

/** A metric with no interval of its own is as uncertain as the time, and a time with none could be anything. */
function uncertaintyOf({ results: [result], figure }: Finalist, { name, reads }: Objective): Interval {
  const { time, metrics } = result;
  const own = name === TIME.name ? time.interval : metrics[name]?.interval;
  if (own || reads === 'nothing') return own ?? { low: figure, high: figure };
  if (!time.interval) return ANYTHING;
  const reach = (Math.abs(figure) * (time.interval.high - time.interval.low)) / timeOf(result) / 2;
  return { low: figure - reach, high: figure + reach };
}

function withNoise(
  finalist: Finalist,
  task: Task | undefined,
  objective: Objective,
): Figure & { interval: Interval } {
  const { results, figure } = finalist;
  if (results.length > 1) {
    const total = totalTime(results);
    return { ...total, interval: total.interval ?? ANYTHING };
  }
  return {
    ...(objective.reads === 'time' && sampledFigure(results[0], fromTimeOf(task, objective))),
    value: figure,
    interval: uncertaintyOf(finalist, objective),
  };
}

/** The best finalist, followed by those that tie with it. */
export function winnersOf<F extends Finalist>(finalists: F[], tasks: Task[], objective: Objective): F[] {
  const figures = finalists.map((finalist, at) => ({
    ...withNoise(finalist, tasks[at], objective),
    finalist,
  }));
  const [best, ...others] = ranked(figures, objective);
  if (!best) return [];
  const ties = others.filter((other) => {
    const ratio = objective.reads !== 'nothing' && ratioOf(best, other);
    if (ratio) return directionOf(intervalOf(ratio)) === 'level';
    // The 1% does not apply to a figure that reads no clock, and one that is not positive has no ratio.
    return other.interval.low <= best.interval.high && other.interval.high >= best.interval.low;
  });
  return [best, ...ties].map(({ finalist }) => finalist);
}
