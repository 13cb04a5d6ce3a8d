import type { Axis } from './axes.js';

export type Choice =
  { kind: 'lines'; x: Axis } | { kind: 'heat'; x: Axis; y: Axis } | { kind: 'bars'; rows?: Axis };

/** A line through only two points shows no trend. */
const FEWEST_FOR_LINE = 3;

/** An axis with this many values, against one with only a few, is drawn as lines and not as a heat map. */
const SWEEP = 8;
const VARIANTS = 4;

/** Beyond 32 by 32, a heat map's cells are too small to read. */
const MOST_ON_HEAT_AXIS = 32;

function longestFirst(axes: Axis[], kind: Axis['kind']): Axis[] {
  return axes.filter((axis) => axis.kind === kind).sort((a, b) => b.values.length - a.values.length);
}

/** The charts that a benchmark's parameters call for. */
export function chooseCharts(axes: Axis[]): Choice[] {
  const [size] = longestFirst(axes, 'size');
  const [x, y] = longestFirst(axes, 'number');
  const [word] = longestFirst(axes, 'word');
  const plane =
    x &&
    y &&
    x.values.length <= MOST_ON_HEAT_AXIS &&
    !(x.values.length >= SWEEP && y.values.length <= VARIANTS)
      ? ({ kind: 'heat', x, y } as const)
      : undefined;
  if (size && size.values.length >= FEWEST_FOR_LINE) {
    const rich = plane && plane.y.values.length >= FEWEST_FOR_LINE;
    return [{ kind: 'lines', x: size }, ...(rich ? [plane] : [])];
  }
  if (plane) return [plane];
  if (x && x.values.length >= FEWEST_FOR_LINE) return [{ kind: 'lines', x }];
  return [{ kind: 'bars', rows: word ?? x ?? size }];
}
