import { classAt, colorAt, symbolAt } from './palette.js';
import * as Plot from './plot.js';
import { highOf, isDoubtful, lowOf, type Point, type Subject, tooltipOf } from './points.js';

/** More marks than this on a line run into each other. */
export const MOST_DOTS = 40;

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

/** The line of one series, with a band for its intervals. It breaks between stretches. */
export function bandedLine(
  stretches: Point[][],
  series: number,
  x: (point: Point) => number,
  dashes?: string,
): Plot.Markish[] {
  const stretchOf = new Map(stretches.flatMap((stretch, index) => stretch.map((point) => [point, index])));
  const [points, color] = [stretches.flat(), colorAt(series)];
  const shared = { x, z: (point: Point) => stretchOf.get(point), className: classAt(series) };
  return [
    Plot.areaY(points, { ...shared, y1: lowOf, y2: highOf, fill: color, fillOpacity: 0.16 }),
    Plot.line(points, { ...shared, y: 'value', stroke: color, strokeWidth: 1.7, strokeDasharray: dashes }),
  ];
}
