import { extent } from 'simple-statistics';
import { type Group, groupBy } from '../../../results/group-by.js';
import { trustIn } from '../../../results/warnings.js';
import { formatAmount, formatValue, scaleOf, titleOf } from '../../lineup/figure.js';
import { formatParameter } from '../../text/parameters.js';
import { distinguish } from '../../text/text.js';

import { type Axis, axisTitle, settingOn, valueOn } from '../axes.js';
import { facet } from '../facets.js';
import {
  CHARACTER_WIDTH,
  captionOf,
  type Drawing,
  drawPanel,
  drawPanels,
  MOST_PANELS,
  type Size,
} from '../panel.js';
import * as Plot from '../plot.js';
import { bestPoint, isDoubtful, type Point, readingOf, type Subject, tooltipOf } from '../points.js';
import { widestOf } from '../text-width.js';

const MARGINS = { marginTop: 40, marginLeft: 58, marginRight: 8, marginBottom: 38 };

/** The pixels that the name of the y axis takes, left of its ticks. */
const AXIS_TITLE = 22;

/** A figure such as `65,883*` fits a cell of this size. */
const LABELLED_CELL = { width: 7 * CHARACTER_WIDTH - 4, height: 14 };

/** So many such cells fit across a small panel. */
const MOST_IN_SMALL_PANEL = 6;

/** A map of two or three rows need not be as tall as a chart. */
const TALLEST_CELL = 36;

/** From this point of the viridis scale up, the background is light enough for dark text. */
const LIGHT_FROM = 0.55;

/** Differences below this share of the best are not stretched over the whole range of colours. */
const NARROWEST_RANGE = 0.1;

/** Keeps a device's long name from pushing a panel's parameters out of its title. */
const LONGEST_DEVICE = 26;

function band(axis: Axis, room: number): Plot.ScaleOptions {
  const stride = Math.ceil(axis.values.length / room);
  return {
    type: 'band',
    domain: axis.values,
    ticks: axis.values.filter((_, index) => index % stride === 0),
    tickFormat: formatParameter,
    tickSize: 0,
    padding: 0.04,
    label: axis.name,
  };
}

function heatPanel(
  title: string,
  points: Group<Point>,
  peers: Point[],
  subject: Subject,
  axes: [Axis, Axis],
  size: Size,
): string {
  const { quantity } = subject;
  // A figure that is less trusted than the others does not set the colours.
  const trust = trustIn(bestPoint(peers as Group<Point>, quantity).result);
  const [least, most] = extent(
    peers.filter(({ result }) => trustIn(result) === trust).map(({ value }) => value),
  );
  const range = Math.max(most - least, Math.abs(most) * NARROWEST_RANGE) || 1;
  const goodness = ({ value, result }: Point): number =>
    trustIn(result) < trust ? 0 : 1 - (quantity.better === 'higher' ? most - value : value - least) / range;
  const scale = scaleOf(quantity, most);
  const cell = {
    x: ({ result }: Point) => valueOn(axes[0].name, result),
    y: ({ result }: Point) => valueOn(axes[1].name, result),
  };
  const ticks = axes[1].values.map(formatParameter);
  const marginLeft = Math.max(MARGINS.marginLeft, Math.ceil(AXIS_TITLE + widestOf(ticks)));
  const inner = {
    width: size.width - marginLeft - MARGINS.marginRight,
    height: size.height - MARGINS.marginTop - MARGINS.marginBottom,
  };
  const room = { x: inner.width / LABELLED_CELL.width, y: inner.height / LABELLED_CELL.height };
  const labelled = axes[0].values.length <= room.x && axes[1].values.length <= room.y;
  const text = (point: Point): string =>
    (labelled ? formatAmount(point.value, quantity, scale) : '') + (isDoubtful(point) ? '*' : '');
  const best = bestPoint(points, quantity);
  const legend = labelled ? scale.unit : `${formatValue(least, quantity)} to ${formatValue(most, quantity)}`;
  const stops = points
    .map((point) => ({
      x: cell.x(point),
      y: cell.y(point),
      heading: settingOn(axes, point.result),
      lines: [[point.device, readingOf(point, quantity)] as [number, string]],
    }))
    .sort((a, b) => Number(b.y) - Number(a.y) || Number(a.x) - Number(b.x));
  return drawPanel(
    title,
    size,
    {
      ...MARGINS,
      marginLeft,
      x: band(axes[0], Math.floor(room.x * 1.4)),
      y: { ...band(axes[1], Math.floor(room.y)), reverse: true },
      color: { type: 'linear', scheme: 'viridis', domain: [0, 1] },
      marks: [
        Plot.cell(points, {
          ...cell,
          fill: goodness,
          rx: 2,
          title: (point: Point) => tooltipOf(point, subject),
        }),
        Plot.cell([best], { ...cell, stroke: '#d55e00', strokeWidth: 2.5, rx: 2 }),
        [true, false].map((light) =>
          Plot.text(
            points.filter((point) => text(point) && goodness(point) >= LIGHT_FROM === light),
            { ...cell, text, fill: light ? '#111' : '#fff', pointerEvents: 'none' },
          ),
        ),
        Plot.text([legend], { frameAnchor: 'top-right', dy: -16, fillOpacity: 0.75 }),
      ],
    },
    stops,
  );
}

/**
 * A heat map of two tuning parameters. Each device has its own colour scale, since devices may differ a
 * thousandfold.
 */
export function heatChart(subject: Subject, axes: Axis[], x: Axis, y: Axis, secondary: boolean): Drawing {
  const devices = groupBy(subject.points, ({ device }) => device).length;
  const { facets, notes } = facet(subject, axes, [x, y], secondary ? 1 : Math.floor(MOST_PANELS / devices));
  const shown = facets.flatMap(({ points }) => points);
  const names = subject.devices.length > 1 ? subject.devices : [];
  const short = distinguish(names, LONGEST_DEVICE);
  const parts = facets
    .flatMap(({ title, points }) =>
      groupBy(points, ({ device }) => device).map((group) => ({
        title: [(title ? short : names)[group[0].device], title].filter(Boolean).join(' · '),
        group,
      })),
    )
    .sort((a, b) => a.group[0].device - b.group[0].device);
  const peersOf = ([{ device }]: Group<Point>): Point[] => shown.filter((point) => point.device === device);
  const panels = drawPanels(
    parts,
    ({ title, group }, size) => heatPanel(title, group, peersOf(group), subject, [x, y], size),
    {
      large: x.values.length > MOST_IN_SMALL_PANEL || undefined,
      heightOf: (height) =>
        Math.min(height, MARGINS.marginTop + MARGINS.marginBottom + y.values.length * TALLEST_CELL),
    },
  );
  return {
    title: `${titleOf(subject.quantity)} by ${axisTitle(x)} and ${axisTitle(y)}`,
    note: captionOf([
      ...notes,
      `Brighter is better${devices > 1 ? ', on a scale for each device' : ''}; the best is outlined, and a gap has no figure.`,
      shown.some(isDoubtful) && 'A figure with * has a warning or is unvalidated.',
    ]),
    legend: [],
    ...panels,
  };
}
