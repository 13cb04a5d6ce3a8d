import type { FailedCase, MeasuredCase } from '../../../core/stored/results.js';
import { type Group, groupBy } from '../../results/group-by.js';
import type { Figure } from '../../results/ratio.js';
import { trustIn } from '../../results/warnings.js';
import type { Entry } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import { marksOf } from '../lineup/doubts.js';
import { caseMargin, figureOf, formatValue, isBetter, type Quantity } from '../lineup/figure.js';
import { formatParameters } from '../text/parameters.js';

/** A figure in a chart. */
export interface Point extends Figure {
  result: MeasuredCase;
  /** The index of its column. */
  device: number;
}

/** The figures of one quantity, and the device names that `Point.device` indexes. */
export interface Subject {
  points: Point[];
  quantity: Quantity;
  devices: string[];
  /** The cases without figures. */
  gaps: Gap[];
}

export interface Gap {
  result: FailedCase;
  device: number;
}

export function subjectOf(entries: Entry[], quantity: Quantity, columns: Column[]): Subject {
  const points = entries.flatMap(({ result, column }) => {
    if (result.status !== 'ok') return [];
    const figure = figureOf(result, quantity);
    return figure
      ? { value: figure.value, interval: figure.interval, result, device: columns.indexOf(column) }
      : [];
  });
  const gaps = entries.flatMap(({ result, column }) =>
    result.status === 'ok' ? [] : { result, device: columns.indexOf(column) },
  );
  return { points, quantity, devices: columns.map(({ name }) => name), gaps };
}

/** The best of the most trusted points. */
export function bestPoint(points: Group<Point>, quantity: Quantity): Point {
  return points.reduce((a, b) => {
    const trust = trustIn(b.result) - trustIn(a.result);
    return trust > 0 || (trust === 0 && isBetter(b.value, a.value, quantity)) ? b : a;
  });
}

/** The best point of each group. */
export function bestBy(points: Point[], quantity: Quantity, keyOf: (point: Point) => unknown): Point[] {
  return groupBy(points, keyOf).map((group) => bestPoint(group, quantity));
}

export function isDoubtful({ result }: Point): boolean {
  return marksOf(result).length > 0;
}

export const lowOf = ({ value, interval }: Figure): number => interval?.low ?? value;
export const highOf = ({ value, interval }: Figure): number => interval?.high ?? value;

/** `3,157 GB/s ± 0.1% noisy` */
export function readingOf(point: Point, quantity: Quantity): string {
  return [
    formatValue(point.value, quantity),
    caseMargin(point.result, point),
    marksOf(point.result).join(', '),
  ]
    .filter(Boolean)
    .join(' ');
}

/** What a mark tells where no script runs, as in an SVG file. */
export function tooltipOf(
  point: Point,
  { quantity, devices }: Pick<Subject, 'quantity' | 'devices'>,
): string {
  const device = devices.length > 1 && devices[point.device];
  return [device, formatParameters(point.result.parameters), readingOf(point, quantity)]
    .filter(Boolean)
    .join('\n');
}
