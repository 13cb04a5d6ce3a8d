// Predicts the scores of cases that were not measured, and how unsure it is of each.

import { mean, standardDeviation } from 'simple-statistics';
import type { Distance } from './features.js';
import type { Point } from './search-space.js';

/** The hyperparameters are fitted as logarithms, each under a normal prior with this centre and spread. */
const PRIOR = {
  /** A parameter's whole range is about one length scale: it matters, but leaves much unchanged. */
  weight: { centre: Math.log(0.7), spread: 1 },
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
  /** The scores, solved through that factor. */
  solved: Float64Array;
  variance: number;
  logPosterior: number;
}

/** `gaps` holds, for each point and each before it, their squared distances. */
function fitWith(logs: number[], gaps: Float64Array[][], scores: number[]): Fit {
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
    const { centre, spread } = at < weights.length ? PRIOR.weight : PRIOR.noise;
    return sum + ((log - centre) / spread) ** 2 / 2;
  }, 0);
  const logPosterior = (-scores.length / 2) * Math.log(variance) - logDeterminant - penalty;
  return { logs, factor, solved, variance, logPosterior };
}

function bestFit(distances: Distance[], points: Point[], scores: number[]): Fit {
  const gaps = points.map((point, at) =>
    points.slice(0, at).map((other) => Float64Array.from(distances.map((apart) => apart(point, other) ** 2))),
  );
  let best = fitWith([...distances.map(() => PRIOR.weight.centre), PRIOR.noise.centre], gaps, scores);
  for (const step of FIT_STEPS) {
    for (const at of best.logs.keys()) {
      for (const change of [step, -step]) {
        const tried = fitWith(best.logs.with(at, (best.logs[at] as number) + change), gaps, scores);
        if (!(tried.logPosterior > best.logPosterior)) continue;
        best = tried;
        break;
      }
    }
  }
  return best;
}

export interface Forecast {
  point: Point;
  mean: number;
  deviation: number;
}

/** Forecasts for a set of candidates, in the unit of the scores. */
export class GaussianProcess {
  readonly #distances: Distance[];
  readonly #weights: number[];
  readonly #noise: number;
  readonly #scale: number;
  /** Each candidate's covariances with what is known, solved through the factor. */
  readonly #solved = new Map<Forecast, number[]>();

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
      const forecast = {
        point,
        mean: centre + spread * dot(solved, fit.solved, points.length),
        deviation: 0,
      };
      this.#settle(forecast, Array.from(solved));
    }
  }

  #between(a: Point, b: Point): number {
    let sum = 0;
    for (let at = 0; at < this.#distances.length; at++)
      sum += ((this.#distances[at] as Distance)(a, b) * (this.#weights[at] as number)) ** 2;
    return correlation(sum);
  }

  #settle(forecast: Forecast, solved: number[]): void {
    const explained = solved.reduce((sum, part) => sum + part * part, 0);
    forecast.deviation = this.#scale * Math.sqrt(Math.max(0, 1 - explained) + this.#noise);
    this.#solved.set(forecast, solved);
  }

  get forecasts(): Forecast[] {
    return [...this.#solved.keys()];
  }

  /** Takes a candidate to have scored as forecast, so that those like it have less left to teach. */
  assume(chosen: Forecast): void {
    const own = this.#solved.get(chosen) as number[];
    this.#solved.delete(chosen);
    for (const [forecast, solved] of this.#solved) {
      const shared = solved.reduce((sum, part, at) => sum + part * (own[at] as number), 0);
      solved.push(((this.#between(forecast.point, chosen.point) - shared) * this.#scale) / chosen.deviation);
      this.#settle(forecast, solved);
    }
  }
}
