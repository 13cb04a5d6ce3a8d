import { type Group, groupBy } from '../../results/group-by.js';
import type { Key } from '../view/model.js';
import { type Axis, axisTitle, settingOn, valueOn } from './axes.js';
import { keyAt, MOST_SERIES } from './palette.js';
import { bestBy, type Gap, type Point, type Subject } from './points.js';

export interface Facet {
  title: string;
  points: Group<Point>;
}

export interface Faceting {
  facets: Facet[];
  /** The axes that got panels. */
  spread: Axis[];
  /** Sentences for the caption, on the axes that got no panels. */
  notes: string[];
}

/** The order in which axes get panels: sizes and words before tuning numbers, then the fewest values first. */
function byNeed(a: Axis, b: Axis): number {
  return Number(a.kind === 'number') - Number(b.kind === 'number') || a.values.length - b.values.length;
}

function atLargest(points: Point[], { name }: Axis): Point[] {
  return groupBy(points, ({ device }) => device).flatMap((group) => {
    const largest = group.reduce(
      (most, { result }) => Math.max(most, Number(valueOn(name, result))),
      -Infinity,
    );
    return group.filter(({ result }) => valueOn(name, result) === largest);
  });
}

function inOrderOf(axes: Axis[]): (a: Facet, b: Facet) => number {
  const place = ({ name, values }: Axis, { points }: Facet): number =>
    values.indexOf(valueOn(name, points[0].result));
  return (a, b) => axes.map((axis) => place(axis, a) - place(axis, b)).find(Boolean) ?? 0;
}

/**
 * Splits the points into at most `room` panels, by the axes that the chart does not `show`. Where an axis
 * gets no panels, a size is fixed at its largest value, and for any other axis the best figure is taken.
 */
export function facet({ points, quantity }: Subject, axes: Axis[], shown: Axis[], room: number): Faceting {
  const spread: Axis[] = [];
  const folded: Axis[] = [];
  const notes: string[] = [];
  let kept = points;
  for (const axis of axes.filter((each) => !shown.includes(each)).sort(byNeed)) {
    const panels = [...spread, axis].reduce((product, { values }) => product * values.length, 1);
    if (panels <= room) spread.push(axis);
    else if (axis.kind === 'size') {
      kept = atLargest(kept, axis);
      notes.push(`At the largest ${axisTitle(axis)} that each device ran.`);
    } else folded.push(axis);
  }
  if (folded.length > 0) notes.push(`Each figure is the best over ${folded.map(axisTitle).join(', ')}.`);
  const best = bestBy(
    kept,
    quantity,
    ({ device, result }) => `${device} ${settingOn([...shown, ...spread], result)}`,
  );
  const facets = groupBy(best, ({ result }) => settingOn(spread, result)).map((group) => ({
    title: settingOn(spread, group[0].result),
    points: group,
  }));
  return { facets: facets.sort(inOrderOf(spread)), spread, notes };
}

export interface Series {
  /** Absent where the series are devices. */
  axis?: Axis;
  indexOf: (point: Point | Gap) => number;
  legend: Key[];
}

/** Splits the points into coloured series: by device, or with only one device by one of the `spare` axes. */
export function seriesOf({ points, devices }: Subject, spare: Axis[]): Series {
  const fitting = spare.filter(({ values }) => values.length <= MOST_SERIES);
  const [axis] = devices.length > 1 ? [] : fitting.sort((a, b) => b.values.length - a.values.length);
  const indexOf = ({ device, result }: Point | Gap): number =>
    axis ? axis.values.indexOf(valueOn(axis.name, result)) : device;
  const legend = groupBy(points, indexOf)
    .sort(([a], [b]) => indexOf(a) - indexOf(b))
    .map(([point]) =>
      keyAt(indexOf(point), axis ? settingOn([axis], point.result) : (devices[point.device] ?? '')),
    );
  return { axis, indexOf, legend: axis || devices.length > 1 ? legend : [] };
}
