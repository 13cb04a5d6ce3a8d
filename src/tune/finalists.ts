// The finalists of a search are timed in turns, and ranked by their pairs.

import { arePaired, turnTimes } from '../compare/rounds.js';
import type { Task } from '../execute/task.js';
import type { TurnRules } from '../execute/turns/take-turns.js';
import { isClearOf, marginOf, pairedRatio } from '../stats/pairs.js';
import { type LogRatio, ratioInterval } from '../stats/ratio.js';
import { type Finalist, LEAST_EFFECT, type Objective, scoreOf, winnersOf } from './objective.js';

/** Each finalist's figure in each turn. Nothing where a turn's time does not tell it, or ratios make no sense. */
function figuresByTurn(times: number[][], tasks: Task[], { name, reads }: Objective): number[][] | undefined {
  const figures = times.map((turns, at) => {
    const metric = tasks[at]?.metrics.find((each) => each.name === name);
    return metric && reads === 'time'
      ? turns.map((time) => metric.valueAt({ time, elapsed: new Map() }))
      : turns;
  });
  const usable = (turns: number[]): boolean =>
    turns.length > 1 && turns.every((each) => each > 0 && each < Infinity);
  return reads === 'time' && figures.every(usable) ? figures : undefined;
}

/** The finalists' places, the best first, each with its ratio to the best. The best gains most on all the others. */
function ranking(figures: number[][], objective: Objective): { place: number; ratio: LogRatio }[] {
  const ranked = figures
    .map((own, place) => {
      const gain = figures.reduce((total, other) => total + pairedRatio(other, own).value, 0);
      return { own, place, score: scoreOf(gain, objective) };
    })
    .sort((a, b) => b.score - a.score);
  return ranked.map(({ own, place }) => ({ place, ratio: pairedRatio(ranked[0]?.own ?? own, own) }));
}

/** The finalists share the time that each would have had alone, and stop once each one's distance from the best is known. */
export function rulesFor(finalists: Task[], objective: Objective, rounds: number): TurnRules {
  const limits = finalists.map(({ settings }) => settings.iterations);
  const precision = Math.min(...limits.map((each) => each.precision));
  const tie = [1 / (1 + LEAST_EFFECT), 1 + LEAST_EFFECT];
  return {
    time: limits.reduce((total, { time }) => total + time, 0),
    samples: {
      min: Math.max(...limits.map(({ min }) => min)),
      max: Math.max(...limits.map(({ max }) => max)),
    },
    rounds,
    isSettled: (times, tasks) =>
      ranking(figuresByTurn(times, tasks, objective) ?? times, objective).every(
        ({ ratio }) => marginOf(ratio) <= precision || isClearOf(ratio, tie, tasks.length),
      ),
  };
}

/** The best finalist, followed by those that tie with it. Where they have no pairs, their own intervals decide. */
export function pairedWinners<F extends Finalist>(finalists: F[], tasks: Task[], objective: Objective): F[] {
  const results = finalists.map(({ result }) => result);
  const together = results.every((result) => arePaired(result, results[0] ?? result));
  const figures = together && figuresByTurn(results.map(turnTimes), tasks, objective);
  if (!figures) return winnersOf(finalists, objective);
  return ranking(figures, objective).flatMap(({ place, ratio }) => {
    const { low, high } = ratioInterval(ratio, 0.05);
    const behind = scoreOf(-ratio.value, objective) > Math.log(1 + LEAST_EFFECT) && (low > 1 || high < 1);
    return behind ? [] : [finalists[place] as F];
  });
}
