import { groupBy } from '../../../results/group-by.js';
import { titleOf } from '../../lineup/figure.js';
import { type Axis, axisTitle, labelOn, valueOn } from '../axes.js';
import { facet, seriesOf } from '../facets.js';
import { HOLLOW_NOTE } from '../marks.js';
import { captionOf, type Drawing, MOST_PANELS } from '../panel.js';
import { isDoubtful, type Point, type Subject } from '../points.js';
import { barPanels } from './bar-panel.js';

/** A taller panel does not fit a screen. */
const MOST_BARS = 48;

/** Bars for the values of a parameter; without one, a bar for each device. */
export function barChart(subject: Subject, axes: Axis[], axis: Axis | undefined): Drawing {
  const { quantity, devices } = subject;
  const series = seriesOf(
    subject,
    axes.filter((other) => other !== axis),
  );
  const { facets, notes } = facet(
    subject,
    axes,
    [axis, series.axis].flatMap((each) => each ?? []),
    MOST_PANELS,
  );
  const shown = facets.flatMap(({ points }) => points);
  const placeOf = ({ device, result }: Point): number =>
    axis ? axis.values.indexOf(valueOn(axis.name, result)) : device;
  const groups = groupBy(shown, placeOf).sort(([a], [b]) => placeOf(a) - placeOf(b));
  const rows = groups.slice(0, axis ? Math.ceil(MOST_BARS / Math.max(series.legend.length, 1)) : undefined);
  const rowOf = new Map(rows.flatMap((group, row) => group.map((point) => [point, row])));
  const panels = facets.map(({ title, points }) => ({
    title,
    bars: points.flatMap((point) => {
      const row = rowOf.get(point);
      return row === undefined ? [] : { ...point, row, series: series.indexOf(point) };
    }),
  }));
  const labels = rows.map(([{ device, result }]) => (axis ? labelOn(axis, result) : (devices[device] ?? '')));
  return {
    title: `${titleOf(quantity)} by ${axis ? axisTitle(axis) : 'device'}`,
    note: captionOf([
      ...notes,
      shown.some(({ interval }) => interval) && 'Whiskers are 95% intervals.',
      shown.some(isDoubtful) && HOLLOW_NOTE,
      rows.length < groups.length && `These are the first ${rows.length} of ${groups.length} values.`,
    ]),
    legend: series.legend,
    ...barPanels(
      panels.filter(({ bars }) => bars.length > 0),
      labels,
      subject,
    ),
  };
}
