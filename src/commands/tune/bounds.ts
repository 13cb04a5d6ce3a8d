// `--bound`: what a case must meet in order to win.

import { InputError } from '../../core/protocol/errors.js';
import { parseDuration } from '../../core/protocol/quantities.js';
import type { Bound, MeasuredCase } from '../../core/stored/results.js';
import type { Benchmark } from '../../pipeline/suite/model.js';

const HOLDS: Record<Bound['operator'], (value: number, limit: number) => boolean> = {
  '<': (value, limit) => value < limit,
  '<=': (value, limit) => value <= limit,
  '>': (value, limit) => value > limit,
  '>=': (value, limit) => value >= limit,
};

/** Nothing where the text is no bound. A time has its unit, and any other limit is a plain number. */
export function parseBound(text: string): Bound | undefined {
  const [, metric = '', operator, amount] = /^\s*([^\s<>]+)\s*([<>]=?)\s*(\S.*)$/.exec(text) ?? [];
  const limit = Number(metric === 'time' ? parseDuration(amount ?? '') : amount);
  return Number.isFinite(limit) ? { metric, operator: operator as Bound['operator'], limit } : undefined;
}

export function requireMetrics({ name, metrics }: Benchmark, bounds: Bound[]): void {
  const names = ['time', ...metrics.map((each) => each.name)];
  const unknown = bounds.find(({ metric }) => !names.includes(metric));
  if (unknown)
    throw new InputError(
      `--bound ${unknown.metric}: \`${name}\` has no such metric\n  hint: it has ${names.join(', ')}`,
    );
}

/**
 * How far a case is outside the bounds, as a sum of shares from 0 to 1 for each. Nothing where it meets them all.
 * A metric without a value meets no bound.
 */
export function missOf(result: MeasuredCase, bounds: Bound[]): number | undefined {
  const misses = bounds.flatMap(({ metric, operator, limit }) => {
    const value = metric === 'time' ? result.time[result.statistic] : result.metrics[metric]?.value;
    if (value === undefined) return 1;
    if (HOLDS[operator](value, limit)) return [];
    const distance = Math.log1p(Math.abs(value - limit) / (Math.abs(limit) || 1));
    return 1 - 1 / (1 + distance);
  });
  return misses.length > 0 ? misses.reduce((a, b) => a + b) : undefined;
}
