import type { MeasuredCase } from '../../stored/results.js';
import type { Entry } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import { marksOf } from '../lineup/doubts.js';
import {
  type Figure,
  figureOf,
  formatMargin,
  formatValue,
  isBetter,
  type Quantity,
} from '../lineup/figure.js';
import { type Group, groupBy } from '../lineup/group.js';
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
}

export function subjectOf(entries: Entry[], quantity: Quantity, columns: Column[]): Subject {
  const points = entries.flatMap(({ result, column }) => {
    if (result.status !== 'ok') return [];
    const figure = figureOf(result, quantity);
    return figure
      ? { value: figure.value, interval: figure.interval, result, device: columns.indexOf(column) }
      : [];
  });
  return { points, quantity, devices: columns.map(({ name }) => name) };
}

export function bestPoint(points: Group<Point>, quantity: Quantity): Point {
  return points.reduce((a, b) => (isBetter(b.value, a.value, quantity) ? b : a));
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

/** A point's tooltip. */
export function tooltipOf(point: Point, quantity: Quantity): string {
  const figure = `${formatValue(point.value, quantity)} ${formatMargin(point)}`.trimEnd();
  return [figure, formatParameters(point.result.parameters), marksOf(point.result).join(', ')]
    .filter(Boolean)
    .join('\n');
}
