import * as Plot from '@observablehq/plot';
import { extent } from 'simple-statistics';
import { type Quantity, scaleOf } from '../lineup/figure.js';
import { groupBy } from '../lineup/group.js';
import { oneLine, shorten } from '../text/text.js';
import { formatNumber, formatTime } from '../text/units.js';
import { dots } from './dots.js';
import { colorAt } from './palette.js';
import { CHARACTER_WIDTH, drawPanel, panelSize, type Size } from './panel.js';
import { highOf, isDoubtful, lowOf, type Point, tooltipOf } from './points.js';
import { logTicks, TICK_WIDTH, valueScale } from './scales.js';

export interface Bar extends Point {
  /** An index into the chart's row labels. */
  row: number;
  series: number;
}

export interface BarPanels extends Size {
  panels: string[];
}

/** Pixels for each bar: one line of text and a small gap. */
const BAR_PITCH = 17;

/** The gap between rows, in bars. */
const ROW_GAP = 0.6;

/** Leaves half of a small panel for the bars. */
const LONGEST_LABEL = 22;

/**
 * Horizontal bars with their figures beside them, a group for each row. On a logarithmic scale a bar's
 * length would mean nothing, so there each is a mark on a thin stem.
 */
export function barPanels(
  facets: { title: string; bars: Bar[] }[],
  rows: string[],
  quantity: Quantity,
): BarPanels {
  const all = facets.flatMap(({ bars }) => bars);
  const scale = valueScale(all, quantity);
  const slots = [...new Set(all.map(({ series }) => series))].sort((a, b) => a - b);
  const grouped = groupBy(all, ({ row }) => row).some((group) =>
    group.some(({ series }) => series !== group[0].series),
  );
  const perRow = grouped ? slots.length : 1;
  const pitch = perRow + ROW_GAP;
  const y = ({ row, series }: Bar): number => row * pitch + (grouped ? slots.indexOf(series) : 0);
  const labels = rows.map((label) => shorten(oneLine(label), LONGEST_LABEL));
  const { divisor } = scaleOf(quantity, extent(all.map(({ value }) => value))[1]);
  const figureText = (value: number): string =>
    quantity.kind === 'time' ? formatTime(value) : formatNumber(value / divisor);
  const margins = {
    marginTop: facets.some(({ title }) => title) ? 24 : 6,
    marginBottom: 38,
    marginLeft: 14 + CHARACTER_WIDTH * Math.max(...labels.map(({ length }) => length)),
    marginRight:
      20 + CHARACTER_WIDTH * all.reduce((most, { value }) => Math.max(most, figureText(value).length), 0),
  };
  const size = {
    width: panelSize(facets.length).width,
    height: Math.round(rows.length * pitch * BAR_PITCH) + margins.marginTop + margins.marginBottom,
  };
  const tickRoom = Math.max(
    2,
    Math.floor((size.width - margins.marginLeft - margins.marginRight) / TICK_WIDTH),
  );
  const shapes = (bars: Bar[], series: number): Plot.Markish[] =>
    scale.type === 'log'
      ? [
          Plot.ruleY(bars, {
            y,
            x1: scale.domain[0],
            x2: 'value',
            stroke: colorAt(series),
            strokeOpacity: 0.45,
          }),
          ...dots(bars, series, quantity, { x: 'value', y, r: 4 }),
        ]
      : [
          Plot.rect(bars, {
            x1: 0,
            x2: 'value',
            y1: (bar: Bar) => y(bar) - 0.42,
            y2: (bar: Bar) => y(bar) + 0.42,
            fill: colorAt(series),
            fillOpacity: (bar: Bar) => (isDoubtful(bar) ? 0.25 : 1),
            stroke: colorAt(series),
            title: (bar: Bar) => tooltipOf(bar, quantity),
          }),
        ];
  const panels = facets.map(({ title, bars }) =>
    drawPanel(title, size, {
      ...margins,
      opacity: { type: 'identity' },
      x: {
        ...scale,
        ticks: scale.type === 'log' ? logTicks(scale.domain, tickRoom) : tickRoom - 1,
        grid: true,
        labelAnchor: 'center',
        labelArrow: false,
      },
      y: {
        domain: [rows.length * pitch - (1 + ROW_GAP) / 2, -(1 + ROW_GAP) / 2],
        ticks: rows.map((_, row) => row * pitch + (perRow - 1) / 2),
        tickFormat: (_: number, row: number) => labels[row] ?? '',
        tickSize: 0,
        label: null,
      },
      marks: [
        groupBy(bars, ({ series }) => series).map((group) => shapes(group, group[0].series)),
        Plot.ruleY(
          bars.filter(({ interval }) => interval),
          { y, x1: lowOf, x2: highOf, strokeOpacity: 0.75 },
        ),
        Plot.text(bars, {
          y,
          x: highOf,
          text: ({ value }: Bar) => figureText(value),
          textAnchor: 'start',
          dx: 8,
        }),
      ],
    }),
  );
  return { panels, ...size };
}
