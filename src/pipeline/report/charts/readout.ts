// What the page's script shows at the pointer. Each panel carries it as JSON, in a `<metadata>` element.

import type { Scale } from '@observablehq/plot';

/** A place in a panel, in the values of its axes. Without `y` it is a whole column, and without `x` a row. */
export interface Stop {
  x?: unknown;
  y?: unknown;
  heading: string;
  /** Each figure there, after the index of its series. */
  lines: [series: number, text: string][];
}

/** A stop becomes `{ x, y, heading, lines }` in pixels. */
export function readoutOf(stops: Stop[], xScale?: Scale, yScale?: Scale): string {
  const pixel = (value: unknown, scale?: Scale): number | undefined =>
    value === undefined || !scale
      ? undefined
      : Math.round((scale.apply(value) + (scale.bandwidth ?? 0) / 2) * 10) / 10;
  const placed = stops.map((stop) => ({ ...stop, x: pixel(stop.x, xScale), y: pixel(stop.y, yScale) }));
  const json = JSON.stringify(placed).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  return `<metadata>${json}</metadata>`;
}

export function withoutReadout(panel: string): string {
  return panel.replace(/<metadata>[^<]*<\/metadata>/, '');
}
