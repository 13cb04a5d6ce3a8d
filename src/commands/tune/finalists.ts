// The finalists of a search are interleaved, and ranked by their ratios to each other.

import { isClearOf, marginOf } from '../../core/stats/pairs.js';
import { median } from '../../core/stats/summary.js';
import type { Interval } from '../../core/stored/results.js';
import type { SliceRules } from '../../pipeline/execute/interleave.js';
import type { Task } from '../../pipeline/execute/task.js';
import {
  directionOf,
  type Figure,
  intervalOf,
  LEAST_EFFECT,
  ratioOf,
  sampledFigure,
} from '../../pipeline/results/ratio.js';
import { timeOf } from '../../pipeline/results/rounds.js';
import { type Finalist, fromTimeOf, type Objective, scoreOf, TIME } from './objective.js';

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
export function rulesFor(finalists: Task[], objective: Objective, rounds: number): SliceRules {
  const limits = finalists.map(({ settings }) => settings.iterations);
  const precision = Math.min(...limits.map((each) => each.precision));
  return {
    time: limits.reduce((total, { time }) => total + time, 0),
    samples: {
      min: Math.max(...limits.map(({ min }) => min)),
      max: Math.max(...limits.map(({ max }) => max)),
    },
    rounds,
    isSettled: (times, tasks) => {
      const values = times.map((slices, at) => slices.map(fromTimeOf(tasks[at], objective)));
      // Where the objective has no ratios, those of the times show how long to go on.
      const usable = objective.reads === 'time' && values.flat().every((each) => each > 0 && each < Infinity);
      const figures = ranked(
        (usable ? values : times).map((slices) => ({ value: median(slices), pairing: { id: '', slices } })),
        usable ? objective : TIME,
      );
      return figures.every((figure) => {
        const ratio = ratioOf(figures[0] ?? figure, figure);
        const tie = [1 / LEAST_EFFECT, LEAST_EFFECT];
        return ratio && (marginOf(ratio) <= precision || isClearOf(ratio, tie, tasks.length));
      });
    },
  };
}

/** A metric with no interval of its own is as uncertain as the time, and a time with none could be anything. */
function uncertaintyOf({ result, figure }: Finalist, { name, reads }: Objective): Interval {
  const { time, metrics } = result;
  const own = name === TIME.name ? time.interval : metrics[name]?.interval;
  if (own || reads === 'nothing') return own ?? { low: figure, high: figure };
  if (!time.interval) return { low: -Infinity, high: Infinity };
  const reach = (Math.abs(figure) * (time.interval.high - time.interval.low)) / timeOf(result) / 2;
  return { low: figure - reach, high: figure + reach };
}

/** The best finalist, followed by those that tie with it. */
export function winnersOf<F extends Finalist>(finalists: F[], tasks: Task[], objective: Objective): F[] {
  const figures = finalists.map((finalist, at) => ({
    ...(objective.reads === 'time' && sampledFigure(finalist.result, fromTimeOf(tasks[at], objective))),
    value: finalist.figure,
    interval: uncertaintyOf(finalist, objective),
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
