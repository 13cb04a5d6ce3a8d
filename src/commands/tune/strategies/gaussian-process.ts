// Predicts the scores of cases that were not measured, and how unsure it is of each.

import { mean, standardDeviation } from 'simple-statistics';
import type { Point } from '../search-space.js';
import type { Distance } from './features.js';

/** The hyperparameters are fitted as logarithms, each under a normal prior with this centre and spread. */
const PRIOR = {
  /** Each distance has its own centre. */
  weight: { spread: 1 },
  /** The share of the variance that is noise, or too rugged to be modelled. */
  noise: { centre: Math.log(0.01), spread: 1.5 },
};
/** The fit tries each hyperparameter this much up and down, in turn. */
const FIT_STEPS = [1, 0.5];

/** Matérn 3/2, which allows for the kinks that occupancy and caches put into performance. */
function correlation(squaredDistance: number): number {
  const reach = Math.sqrt(3 * squaredDistance);
  return (1 + reach) * Math.exp(-reach);
}

function dot(a: ArrayLike<number>, b: ArrayLike<number>, length: number): number {
  let sum = 0;
  for (let at = 0; at < length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** Solves `factor · x = values` in place, for the rows of a lower triangle. */
function solve(factor: Float64Array[], values: Float64Array): Float64Array {
  for (let at = 0; at < factor.length; at++) {
    const row = factor[at] as Float64Array;
    values[at] = ((values[at] as number) - dot(row, values, at)) / (row[at] as number);
  }
  return values;
}

interface Fit {
  /** The logarithms of a weight for each distance, and then of the noise. */
  logs: number[];
  /** Cholesky's factor of the covariances. */
  factor: Float64Array[];
  /** The solution of `factor · x = scores`. */
  solved: Float64Array;
  variance: number;
  logPosterior: number;
}

/** `gaps` holds the squared distances from each point to each earlier point, and `centres` the priors of `logs`. */
function fitWith(logs: number[], centres: number[], gaps: Float64Array[][], scores: number[]): Fit {
  const weights = Float64Array.from(logs.slice(0, -1), (log) => Math.exp(2 * log));
  const noise = Math.exp(logs.at(-1) as number);
  const factor: Float64Array[] = [];
  let logDeterminant = 0;
  for (const [at, before] of gaps.entries()) {
    const row = new Float64Array(at + 1);
    for (let other = 0; other < at; other++)
      row[other] = correlation(dot(before[other] as Float64Array, weights, weights.length));
    solve(factor, row);
    row[at] = Math.sqrt(Math.max(noise, 1 + noise - dot(row, row, at)));
    logDeterminant += Math.log(row[at] as number);
    factor.push(row);
  }
  const solved = solve(factor, Float64Array.from(scores));
  const variance = dot(solved, solved, scores.length) / scores.length;
  const penalty = logs.reduce((sum, log, at) => {
    const { spread } = at < weights.length ? PRIOR.weight : PRIOR.noise;
    return sum + ((log - (centres[at] as number)) / spread) ** 2 / 2;
  }, 0);
  const logPosterior = (-scores.length / 2) * Math.log(variance) - logDeterminant - penalty;
  return { logs, factor, solved, variance, logPosterior };
}

function bestFit(distances: Distance[], points: Point[], scores: number[]): Fit {
  const gaps = points.map((point, at) =>
    points
      .slice(0, at)
      .map((other) => Float64Array.from(distances.map(({ between }) => between(point, other) ** 2))),
  );
  const centres = [...distances.map(({ weight }) => Math.log(weight)), PRIOR.noise.centre];
  let best = fitWith(centres, centres, gaps, scores);
  for (const step of FIT_STEPS) {
    for (const at of best.logs.keys()) {
      for (const change of [step, -step]) {
        const tried = fitWith(best.logs.with(at, (best.logs[at] as number) + change), centres, gaps, scores);
        if (!(tried.logPosterior > best.logPosterior)) continue;
        best = tried;
        break;
      }
    }
  }
  return best;
}

export interface Prediction {
  point: Point;
  mean: number;
  deviation: number;
}

/** Predictions for a set of candidates, in the unit of the scores. */
export class GaussianProcess {
  readonly #distances: Distance[];
  readonly #weights: number[];
  readonly #noise: number;
  readonly #scale: number;
  /** For each candidate, the solution of `factor · x = its covariances with the known points`. */
  readonly #solved = new Map<Prediction, number[]>();

  /** The scores must not all be equal. */
  constructor(distances: Distance[], points: Point[], scores: number[], candidates: Point[]) {
    const [centre, spread] = [mean(scores), standardDeviation(scores)];
    const fit = bestFit(
      distances,
      points,
      scores.map((score) => (score - centre) / spread),
    );
    this.#distances = distances;
    this.#weights = fit.logs.slice(0, -1).map(Math.exp);
    this.#noise = Math.exp(fit.logs.at(-1) as number);
    this.#scale = spread * Math.sqrt(fit.variance);
    for (const point of candidates) {
      const solved = solve(fit.factor, Float64Array.from(points.map((known) => this.#between(point, known))));
      const prediction = {
        point,
        mean: centre + spread * dot(solved, fit.solved, points.length),
        deviation: 0,
      };
      this.#settle(prediction, Array.from(solved));
    }
  }

  #between(a: Point, b: Point): number {
    let sum = 0;
    for (let at = 0; at < this.#distances.length; at++)
      sum += ((this.#distances[at] as Distance).between(a, b) * (this.#weights[at] as number)) ** 2;
    return correlation(sum);
  }

  #settle(prediction: Prediction, solved: number[]): void {
    const explained = solved.reduce((sum, part) => sum + part * part, 0);
    prediction.deviation = this.#scale * Math.sqrt(Math.max(0, 1 - explained) + this.#noise);
    this.#solved.set(prediction, solved);
  }

  get predictions(): Prediction[] {
    return [...this.#solved.keys()];
  }

  /**
   * Treats a chosen candidate as measured at its prediction. That lowers the uncertainty of similar ones, so
   * that a batch is varied.
   */
  assume(chosen: Prediction): void {
    const own = this.#solved.get(chosen) as number[];
    this.#solved.delete(chosen);
    for (const [prediction, solved] of this.#solved) {
      const shared = solved.reduce((sum, part, at) => sum + part * (own[at] as number), 0);
      solved.push(
        ((this.#between(prediction.point, chosen.point) - shared) * this.#scale) / chosen.deviation,
      );
      this.#settle(prediction, solved);
    }
  }
}
