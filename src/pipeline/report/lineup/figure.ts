import { confidenceInterval, relativeMargin } from '../../../core/stats/interval.js';
import type { Direction } from '../../../core/stored/measurement.js';
import type { Interval, MeasuredCase, Metric } from '../../../core/stored/results.js';
import type { Figure } from '../../results/ratio.js';
import { roundsOf, timeOf } from '../../results/rounds.js';
import { own } from '../text/parameters.js';
import {
  formatNumber,
  formatPercent,
  formatScaled,
  rateScale,
  type Scale,
  timeScale,
} from '../text/units.js';

/** Something that is measured: the time, one of the four rates, or a suite's own metric. */
export interface Quantity {
  kind: 'time' | 'rate' | 'custom';
  name: string;
  unit: string;
  better?: Direction;
}

export const TIME: Quantity = { kind: 'time', name: 'time', unit: 'ns', better: 'lower' };

const RATES: Record<string, { unit: string; title: string }> = {
  bytes: { unit: 'B/s', title: 'bandwidth' },
  flops: { unit: 'FLOP/s', title: 'arithmetic' },
  ops: { unit: 'OP/s', title: 'operations' },
  items: { unit: 'items/s', title: 'throughput' },
};

export function quantityOf(name: string, { unit, better }: Omit<Metric, 'value'>): Quantity {
  return { kind: own(RATES, name)?.unit === unit ? 'rate' : 'custom', name, unit, better };
}

/** The metrics that any of the cases has, in the suite's order. */
export function metricsOf(cases: MeasuredCase[]): Quantity[] {
  const found = new Map<string, Quantity>();
  for (const { metrics } of cases) {
    for (const [name, metric] of Object.entries(metrics)) {
      const key = `${name}\0${metric.unit}`;
      if (!found.has(key)) found.set(key, quantityOf(name, metric));
    }
  }
  return [...found.values()];
}

/** The first metric that has a direction, or else the time. */
export function headlineOf(cases: MeasuredCase[]): Quantity {
  return metricsOf(cases).find(({ better }) => better) ?? TIME;
}

export function titleOf({ kind, name }: Quantity): string {
  return (kind === 'rate' && own(RATES, name)?.title) || name;
}

const derivedIntervals = new WeakMap<MeasuredCase, Interval | undefined>();

/** The stored interval or, since that field is optional, one computed from the samples. */
function timeInterval(result: MeasuredCase): Interval | undefined {
  if (result.time.interval) return result.time.interval;
  if (!derivedIntervals.has(result)) {
    const rounds = roundsOf(result);
    const usable = rounds.length > 0 && timeOf(result) > 0;
    derivedIntervals.set(result, usable ? confidenceInterval(rounds, result.statistic) : undefined);
  }
  return derivedIntervals.get(result);
}

export function timeFigure(result: MeasuredCase): Figure {
  return { value: timeOf(result), interval: timeInterval(result) };
}

export function figureOf(result: MeasuredCase, quantity: Quantity): Figure | undefined {
  if (quantity.kind === 'time') return timeFigure(result);
  const metric = own(result.metrics, quantity.name);
  if (metric?.unit !== quantity.unit) return undefined;
  if (metric.interval || quantity.kind === 'custom') return metric;
  const times = timeInterval(result);
  if (!times || times.low <= 0) return metric;
  const work = metric.value * timeOf(result);
  return { value: metric.value, interval: { low: work / times.high, high: work / times.low } };
}

/** The scale that suits values up to `largest`. A suite's own unit stays as written. */
export function scaleOf({ kind, unit }: Quantity, largest: number): Scale {
  if (kind === 'time') return timeScale(largest);
  return kind === 'rate' ? rateScale(largest, unit) : { divisor: 1, unit };
}

/** One scale for a metric over many cases, so that a column can be read down. */
export function sharedScale(cases: MeasuredCase[], quantity: Quantity): Scale {
  const values = cases.map((result) => own(result.metrics, quantity.name)?.value ?? 0);
  return scaleOf(
    quantity,
    values.reduce((a, b) => Math.max(a, b), 0),
  );
}

export function formatValue(value: number, quantity: Quantity): string {
  return formatScaled(value, scaleOf(quantity, value));
}

export function marginOf({ value, interval }: Figure): number | undefined {
  return interval && value > 0 ? relativeMargin(value, interval) : undefined;
}

/** Two rounds that disagree can give millions of percent, whose digits say nothing and widen a column. */
export const WIDEST_MARGIN = 9.99;

/** `± 0.4%` or `± >999%`, or nothing where there is no interval. */
export function formatMargin(figure: Figure): string {
  return (marginOf(figure) ?? 0) > WIDEST_MARGIN
    ? `± >${formatPercent(WIDEST_MARGIN)}`
    : formatFullMargin(figure);
}

/** With all its digits, for exports and users' templates. */
export function formatFullMargin(figure: Figure): string {
  const margin = marginOf(figure);
  return margin === undefined ? '' : `± ${formatPercent(margin)}`;
}

/** The ± of a case's time, to show beside any of its figures. A metric that does not depend on the time has none. */
export function caseMargin(result: MeasuredCase, figure: Figure): string {
  return figure.interval ? formatMargin(timeFigure(result)) : '';
}

/** A figure's number. A rate never has three decimals, since `3.415` is too easily read as `3,415`. */
export function formatAmount(value: number, { kind }: Quantity, { divisor }: Scale): string {
  const amount = value / divisor;
  return kind === 'rate' && amount >= 0.9995 && amount < 9.9995 ? amount.toFixed(2) : formatNumber(amount);
}

export function isBetter(a: number, b: number, { better }: Pick<Quantity, 'better'>): boolean {
  return better === 'higher' ? a > b : a < b;
}

/** The named steps that any of the cases has. */
export function stepNames(cases: MeasuredCase[]): string[] {
  return [...new Set(cases.flatMap(({ steps = {} }) => Object.keys(steps)))];
}
