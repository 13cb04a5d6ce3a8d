import { classAt, colorAt, symbolAt } from './palette.js';
import * as Plot from './plot.js';
import { isDoubtful, type Point, type Subject, tooltipOf } from './points.js';

export const HOLLOW_NOTE = 'Hollow marks have a warning or are unvalidated.';

/** The marks of one series, hollow where the figure is doubtful. */
export function dots(
  points: Point[],
  series: number,
  subject: Pick<Subject, 'quantity' | 'devices'>,
  options: Plot.DotOptions,
): Plot.Markish[] {
  return [false, true].map((hollow) => {
    const chosen = points.filter((point) => isDoubtful(point) === hollow);
    if (chosen.length === 0) return null;
    return Plot.dot(chosen, {
      r: 3.2,
      className: classAt(series),
      symbol: symbolAt(series) as Plot.SymbolType,
      fill: colorAt(series),
      fillOpacity: hollow ? 0.08 : 1,
      stroke: colorAt(series),
      strokeWidth: 1.2,
      title: (point: Point) => tooltipOf(point, subject),
      ...options,
    });
  });
}
