// A setting that a search has measured, and what its results say of it.

import { sum } from 'simple-statistics';
import type { Bound, CaseResult, MeasuredCase } from '../../core/stored/results.js';
import type { Case } from '../../pipeline/plan/case.js';
import type { Group } from '../../pipeline/results/group-by.js';
import { TRUST, trustIn } from '../../pipeline/results/warnings.js';
import { totalTime } from '../../pipeline/results/workload.js';
import { missOf } from './bounds.js';
import { figureOf, type Objective } from './objective.js';
import type { Point, Region } from './search-space.js';
import type { Observation } from './strategies/strategy.js';

/** One case, or in a workload one for each shape that has weight, the heaviest first. */
export interface Setting {
  point: Point;
  cases: Group<Case>;
}

export interface Trial extends Setting, Observation {
  /** The latest measurement of each case. */
  results: Group<CaseResult>;
  /** The figure from the first measurement. */
  figure?: number;
}

export interface Aim {
  region: Region;
  objective: Objective;
  bounds: Bound[];
}

export interface Reading {
  /** Absent where a case failed, or is outside the bounds. */
  figure?: number;
  /** How far the cases are outside the bounds, if they are. */
  miss?: number;
  /** That of the least trusted case. */
  trust: number;
  /** Whether it is validated or, in a benchmark without checks, at least shows no impossible rate. */
  sound: boolean;
}

export function areMeasured(results: Group<CaseResult>): results is Group<MeasuredCase> {
  return results.every(({ status }) => status === 'ok');
}

export function readingOf(results: Group<CaseResult>, { region, objective, bounds }: Aim): Reading {
  if (!areMeasured(results)) return { trust: -1, sound: false };
  const trust = Math.min(...results.map(trustIn));
  const sound = trust >= (region.space.benchmark.checks.length > 0 ? TRUST.validated : TRUST.unvalidated);
  const misses = results.flatMap((result) => missOf(result, bounds) ?? []);
  if (misses.length > 0) return { trust, sound, miss: sum(misses) / results.length };
  const figures = results.map((result) => figureOf(result, objective));
  if (figures.includes(undefined)) return { trust, sound };
  return { trust, sound, figure: results.length > 1 ? totalTime(results).value : figures[0] };
}
