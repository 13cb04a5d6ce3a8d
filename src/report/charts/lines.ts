import * as Plot from '@observablehq/plot';
import { titleOf } from '../lineup/figure.js';
import { groupBy, thin } from '../lineup/group.js';
import { type Axis, axisTitle, valueOn } from './axes.js';
import { dots, HOLLOW_NOTE } from './dots.js';
import { facet, seriesOf } from './facets.js';
import { colorAt } from './palette.js';
import { captionOf, type Drawing, drawPanel, frame, MOST_PANELS, panelSize } from './panel.js';
import { highOf, isDoubtful, lowOf, type Point, type Subject } from './points.js';
import { parameterScale, TICK_WIDTH, valueScale } from './scales.js';

/** More marks than this on a line run into each other. */
const MOST_DOTS = 40;

/** About one for each pixel of a panel. */
const MOST_VERTICES = 400;

/** Lines with bands for their intervals, over a numeric parameter. */
export function lineChart(subject: Subject, axes: Axis[], axis: Axis): Drawing {
  const { quantity } = subject;
  const series = seriesOf(
    subject,
    axes.filter((other) => other !== axis),
  );
  const { facets, notes } = facet(subject, axes, series.axis ? [axis, series.axis] : [axis], MOST_PANELS);
  const shown = facets.flatMap(({ points }) => points);
  const size = panelSize(facets.length);
  const scales = [
    parameterScale(axis, Math.floor(size.width / TICK_WIDTH)),
    valueScale(shown, quantity),
  ] as const;
  const x = ({ result }: Point): number => Number(valueOn(axis.name, result));
  const dotted = axis.values.length <= MOST_DOTS;
  const panels = facets.map(({ title, points }) => {
    const marks = groupBy(points, series.indexOf).flatMap((group) => {
      const index = series.indexOf(group[0]);
      const line = thin(
        group.toSorted((a, b) => x(a) - x(b)),
        MOST_VERTICES,
      );
      return [
        Plot.areaY(line, { x, y1: lowOf, y2: highOf, fill: colorAt(index), fillOpacity: 0.16 }),
        Plot.line(line, { x, y: 'value', stroke: colorAt(index), strokeWidth: 1.7 }),
        ...(dotted || line.length === 1 ? dots(line, index, quantity, { x, y: 'value' }) : []),
      ];
    });
    return drawPanel(title, size, {
      ...frame(title ? 1 : 0, ...scales),
      marks: [Plot.frame({ anchor: 'bottom', strokeOpacity: 0.4 }), ...marks],
    });
  });
  return {
    title: `${titleOf(quantity)} by ${axisTitle(axis)}`,
    note: captionOf([
      ...notes,
      shown.some(({ interval }) => interval) && 'Bands are 95% intervals.',
      dotted && shown.some(isDoubtful) && HOLLOW_NOTE,
      axis.values.length > MOST_VERTICES &&
        `Each line is drawn through ${MOST_VERTICES} evenly chosen cases.`,
    ]),
    legend: series.legend,
    panels,
    ...size,
  };
}
