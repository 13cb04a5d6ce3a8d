import { extent } from 'simple-statistics';
import { groupBy } from '../../../results/group-by.js';
import { TRUST, trustIn } from '../../../results/warnings.js';
import { formatAmount, scaleOf } from '../../lineup/figure.js';
import { distinguish } from '../../text/text.js';
import { formatTime } from '../../text/units.js';
import { dots } from '../marks.js';
import { classAt, colorAt } from '../palette.js';
import { CHARACTER_WIDTH, drawPanel, drawPanels, type Panels, type Size } from '../panel.js';
import * as Plot from '../plot.js';
import { highOf, isDoubtful, lowOf, type Point, readingOf, type Subject, tooltipOf } from '../points.js';
import type { Stop } from '../readout.js';
import { logTicks, TICK_WIDTH, valueScale } from '../scales.js';
import { widestOf } from '../text-width.js';

export interface Bar extends Point {
  /** An index into the chart's row labels. */
  row: number;
  series: number;
}

/** Pixels for each bar: one line of text and a small gap. */
const BAR_PITCH = 17;

/** The gap between rows, in bars. */
const ROW_GAP = 0.6;

const FLAGS = { [TRUST.impossible]: ' impossible', [TRUST.unvalidated]: ' unvalidated' };

/** Leaves half of a small panel for the bars. */
const LABEL = { characters: 22, pixels: 170 };

/** The share of that room that is left where a figure has a flag. */
const BESIDE_FLAG = 0.64;

function fitted(rows: string[], share: number, length = Math.floor(share * LABEL.characters)): string[] {
  const labels = distinguish(rows, length);
  return widestOf(labels) <= share * LABEL.pixels ? labels : fitted(rows, share, length - 1);
}

/**
 * Horizontal bars with their figures beside them, a group for each row. On a logarithmic scale a bar's
 * length would mean nothing, so there each is a mark on a thin stem.
 */
export function barPanels(
  facets: { title: string; bars: Bar[] }[],
  rows: string[],
  subject: Pick<Subject, 'quantity' | 'devices'>,
): Panels {
  const { quantity } = subject;
  const all = facets.flatMap(({ bars }) => bars);
  const scale = valueScale(all, quantity);
  const slots = [...new Set(all.map(({ series }) => series))].sort((a, b) => a - b);
  const grouped = groupBy(all, ({ row }) => row).some((group) =>
    group.some(({ series }) => series !== group[0].series),
  );
  const perRow = grouped ? slots.length : 1;
  const pitch = perRow + ROW_GAP;
  const y = ({ row, series }: Bar): number => row * pitch + (grouped ? slots.indexOf(series) : 0);
  const labels = fitted(rows, all.some(({ result }) => FLAGS[trustIn(result)]) ? BESIDE_FLAG : 1);
  const unit = scaleOf(quantity, extent(all.map(({ value }) => value))[1]);
  // An untrusted figure may have the longest bar, so it says what it is.
  const figureText = ({ value, result }: Bar): string =>
    (quantity.kind === 'time' ? formatTime(value) : formatAmount(value, quantity, unit)) +
    (FLAGS[trustIn(result)] ?? '');
  const margins = {
    marginTop: facets.some(({ title }) => title) ? 24 : 6,
    marginBottom: 38,
    marginLeft: Math.ceil(10 + widestOf(labels)),
    marginRight: 20 + CHARACTER_WIDTH * all.reduce((most, bar) => Math.max(most, figureText(bar).length), 0),
  };
  const height = Math.round(rows.length * pitch * BAR_PITCH) + margins.marginTop + margins.marginBottom;
  const middleOf = (row: number): number => row * pitch + (perRow - 1) / 2;
  const shapes = (bars: Bar[], series: number): Plot.Markish[] =>
    scale.type === 'log'
      ? [
          Plot.ruleY(bars, {
            y,
            x1: scale.domain[0],
            x2: 'value',
            stroke: colorAt(series),
            strokeOpacity: 0.45,
            className: classAt(series),
          }),
          ...dots(bars, series, subject, { x: 'value', y, r: 4 }),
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
            className: classAt(series),
            title: (bar: Bar) => tooltipOf(bar, subject),
          }),
        ];
  const annotations = (bars: Bar[], series: number): Plot.Markish[] => [
    Plot.ruleY(
      bars.filter(({ interval }) => interval),
      { y, x1: lowOf, x2: highOf, strokeOpacity: 0.75, className: classAt(series) },
    ),
    Plot.text(bars, {
      y,
      x: highOf,
      text: figureText,
      textAnchor: 'start',
      dx: 8,
      className: classAt(series),
    }),
  ];
  const stopsOf = (bars: Bar[]): Stop[] =>
    groupBy(bars, ({ row }) => row)
      .sort(([a], [b]) => a.row - b.row)
      .map((group) => ({
        y: middleOf(group[0].row),
        heading: rows[group[0].row] ?? '',
        lines: group.map((bar) => [bar.series, readingOf(bar, quantity)]),
      }));
  const draw = ({ title, bars }: (typeof facets)[0], size: Size): string => {
    const tickRoom = Math.max(
      2,
      Math.floor((size.width - margins.marginLeft - margins.marginRight) / TICK_WIDTH),
    );
    return drawPanel(
      title,
      size,
      {
        ...margins,
        opacity: { type: 'identity' },
        x: {
          ...scale,
          ticks: scale.type === 'log' ? logTicks(scale.domain, tickRoom) : Math.max(2, tickRoom - 1),
          grid: true,
          labelAnchor: 'center',
          labelArrow: false,
        },
        y: {
          domain: [rows.length * pitch - (1 + ROW_GAP) / 2, -(1 + ROW_GAP) / 2],
          ticks: rows.map((_, row) => middleOf(row)),
          tickFormat: (_: number, row: number) => labels[row] ?? '',
          tickSize: 0,
          label: null,
        },
        marks: groupBy(bars, ({ series }) => series).map((group) =>
          [shapes, annotations].map((marks) => marks(group, group[0].series)),
        ),
      },
      stopsOf(bars),
    );
  };
  return drawPanels(facets, draw, { heightOf: () => height });
}
