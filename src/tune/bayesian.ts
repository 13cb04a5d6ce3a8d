// The default strategy: it tries the cases that a model of those so far expects to gain the most.

import { errorFunction } from 'simple-statistics';
import { distancesOf } from './features.js';
import { type Forecast, GaussianProcess } from './gaussian-process.js';
import { type Random, shuffled, take } from './random.js';
import { keyOf, neighboursOf, type Point, type SearchSpace } from './search-space.js';
import { drawUnseen, LARGEST_BATCH, type Observation, type Strategy } from './strategy.js';

/** A model of fewer cases than this is no better than chance. */
const OPENING = 12;
/** A batch adds this share to what is known: small while each result teaches much, and larger for the builds' sake later. */
const BATCH_SHARE = 1 / 12;
const SMALLEST_BATCH = 4;
/** A fit costs the cube of this, which keeps a proposal quicker than the builds of its batch. */
const MOST_MODELLED = 160;
/** The candidates: cases at random, and the neighbours of the best few. */
const CANDIDATES = { drawn: 1500, leaders: 8, neighbours: 500 };

/**
 * Scores as shares of the best. On that scale the slow cases lie close together, and the model spends
 * itself on the fast ones. A failure counts as the worst.
 */
function sharesOf(ranked: Observation[]): number[] {
  const scores = ranked.flatMap(({ score }) => score ?? []);
  const [best = 0, worst = 0] = [scores[0], scores.at(-1)];
  return ranked.map(({ score = worst }) => {
    if (worst > 0) return score / best;
    return best < 0 ? best / score : score;
  });
}

function expectedGain({ mean, deviation }: Forecast, best: number): number {
  const z = (mean - best) / deviation;
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  return deviation * (density + (z * (1 + errorFunction(z / Math.SQRT2))) / 2);
}

function candidatesOf(searchSpace: SearchSpace, ranked: Observation[], random: Random): Point[] {
  const drawn = drawUnseen(searchSpace, ranked, random, CANDIDATES.drawn);
  const seen = new Set([...ranked.map(({ point }) => point), ...drawn].map(keyOf));
  const near = ranked.slice(0, CANDIDATES.leaders).flatMap(({ point }) => neighboursOf(point, searchSpace));
  const isNew = (point: Point): boolean => seen.size < seen.add(keyOf(point)).size;
  return [...drawn, ...take(shuffled(near, random), CANDIDATES.neighbours, isNew)];
}

/** The best, and a sample of the rest. */
function modelledOf(ranked: Observation[], random: Random): Observation[] {
  const half = MOST_MODELLED / 2;
  const rest = new Set(take(shuffled(ranked.slice(half), random), half));
  return ranked.filter((observation, rank) => rank < half || rest.has(observation));
}

export const bayesianSearch: Strategy = (searchSpace, observations, random) => {
  const ranked = observations.toSorted((a, b) => (b.score ?? -Infinity) - (a.score ?? -Infinity) || 0);
  const modelled = modelledOf(ranked, random);
  const shares = sharesOf(modelled);
  if (observations.length < OPENING || shares[0] === shares.at(-1))
    return drawUnseen(searchSpace, observations, random, OPENING);

  const model = new GaussianProcess(
    distancesOf(searchSpace),
    modelled.map(({ point }) => point),
    shares,
    candidatesOf(searchSpace, ranked, random),
  );
  const size = Math.min(
    LARGEST_BATCH,
    Math.max(SMALLEST_BATCH, Math.floor(observations.length * BATCH_SHARE)),
  );
  const batch: Point[] = [];
  let best = shares[0] as number;
  while (batch.length < size && model.forecasts.length > 0) {
    const { forecast } = model.forecasts
      .map((each) => ({ forecast: each, gain: expectedGain(each, best) }))
      .reduce((a, b) => (b.gain > a.gain ? b : a));
    batch.push(forecast.point);
    best = Math.max(best, forecast.mean);
    model.assume(forecast);
  }
  return batch;
};
