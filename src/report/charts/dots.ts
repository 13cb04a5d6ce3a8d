import * as Plot from '@observablehq/plot';
import type { Quantity } from '../lineup/figure.js';
import { colorAt, symbolAt } from './palette.js';
import { isDoubtful, type Point, tooltipOf } from './points.js';

export const HOLLOW_NOTE = 'Hollow marks have a warning or are unvalidated.';

/** The marks of one series, hollow where the figure is doubtful. */
export function dots(
  points: Point[],
  series: number,
  quantity: Quantity,
  options: Plot.DotOptions,
): Plot.Markish[] {
  return [false, true].map((hollow) => {
    const chosen = points.filter((point) => isDoubtful(point) === hollow);
    if (chosen.length === 0) return null;
    return Plot.dot(chosen, {
      r: 3.2,
      symbol: symbolAt(series) as Plot.SymbolType,
      fill: colorAt(series),
      fillOpacity: hollow ? 0.08 : 1,
      stroke: colorAt(series),
      strokeWidth: 1.2,
      title: (point: Point) => tooltipOf(point, quantity),
      ...options,
    });
  });
}
