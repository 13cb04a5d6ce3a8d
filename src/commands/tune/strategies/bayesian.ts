// The default strategy. It fits a model to the cases so far, and tries those with the highest expected
// improvement.

import { errorFunction } from 'simple-statistics';
import { type Random, shuffled, take } from '../random.js';
import { keyOf, neighboursOf, type Point, type SearchSpace } from '../search-space.js';
import { distancesOf } from './features.js';
import { GaussianProcess, type Prediction } from './gaussian-process.js';
import { drawUnseen, LARGEST_BATCH, type Observation, type Strategy } from './strategy.js';

/** How many cases are drawn at random first. A model of fewer is no better than chance. */
const RANDOM_FIRST = 12;
/**
 * A batch's size as a share of the cases tried so far. Early batches are small, since each result changes the
 * model a lot. Later ones are larger, so that more programs build in parallel.
 */
const BATCH_SHARE = 1 / 2;
const SMALLEST_BATCH = 4;
/**
 * The most cases in the model. Fitting takes cubic time, and at this size is still quicker than a batch's
 * builds.
 */
const MOST_MODELLED = 160;
/** The candidates: cases at random, and the neighbours of the best few. */
const CANDIDATES = { drawn: 1500, leaders: 8, neighbours: 500 };

/**
 * Scores as shares of the best. On that scale the slow cases lie close together, so the model mostly fits the
 * fast ones. A failure counts as the worst.
 */
function sharesOf(ranked: Observation[]): number[] {
  const scores = ranked.flatMap(({ score }) => score ?? []);
  const [best = 0, worst = 0] = [scores[0], scores.at(-1)];
  return ranked.map(({ score = worst }) => {
    if (worst > 0) return score / best;
    return best < 0 ? best / score : score;
  });
}

/**
 * For about half the batches the model is fitted to logarithms. There the slow cases show what each parameter
 * does, which leads out of a good region to a better one.
 */
function onEitherScale(shares: number[], random: Random): number[] {
  return random() < 0.5 && shares.every((share) => share > 0) ? shares.map(Math.log) : shares;
}

function expectedGain({ mean, deviation }: Prediction, best: number): number {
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

/** The cases that the model is fitted to: the best ones, and a random sample of the rest. */
function modelledOf(ranked: Observation[], random: Random): Observation[] {
  const half = MOST_MODELLED / 2;
  const rest = new Set(take(shuffled(ranked.slice(half), random), half));
  return ranked.filter((observation, rank) => rank < half || rest.has(observation));
}

/** Until some case meets the search's bounds, the aim is to come nearer to them. */
function scored(observations: Observation[]): Observation[] {
  if (observations.some(({ score }) => score !== undefined)) return observations;
  return observations.map(({ point, miss }) => ({
    point,
    score: miss === undefined ? undefined : 1 / (1 + miss),
  }));
}

export const bayesianSearch: Strategy = (searchSpace, observations, random) => {
  const ranked = scored(observations).toSorted(
    (a, b) => (b.score ?? -Infinity) - (a.score ?? -Infinity) || 0,
  );
  const modelled = modelledOf(ranked, random);
  const shares = onEitherScale(sharesOf(modelled), random);
  if (observations.length < RANDOM_FIRST || shares[0] === shares.at(-1))
    return drawUnseen(searchSpace, observations, random, RANDOM_FIRST);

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
  while (batch.length < size && model.predictions.length > 0) {
    const { prediction } = model.predictions
      .map((each) => ({ prediction: each, gain: expectedGain(each, best) }))
      .reduce((a, b) => (b.gain > a.gain ? b : a));
    batch.push(prediction.point);
    best = Math.max(best, prediction.mean);
    model.assume(prediction);
  }
  return batch;
};
