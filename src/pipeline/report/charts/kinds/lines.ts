import { groupBy } from '../../../results/group-by.js';
import { titleOf } from '../../lineup/figure.js';
import { thinToExtremes } from '../../lineup/group.js';
import { formatSize } from '../../text/units.js';
import { type Axis, axisTitle, settingOn, valueOn } from '../axes.js';
import { facet, seriesOf } from '../facets.js';
import { bandedLine, dots, HOLLOW_NOTE, MOST_DOTS } from '../marks.js';
import { captionOf, type Drawing, drawPanel, drawPanels, frame, MOST_PANELS } from '../panel.js';
import * as Plot from '../plot.js';
import { type Gap, isDoubtful, type Point, readingOf, type Subject } from '../points.js';
import type { Stop } from '../readout.js';
import { parameterScale, TICK_WIDTH, valueScale } from '../scales.js';

/** About one for each pixel of a panel. */
const MOST_VERTICES = 400;

/** Every second line is dashed, and has smaller marks, so that one that lies under it still shows. */
const STYLES = [
  { dashes: undefined, radius: 3.9 },
  { dashes: '5 4', radius: 2.6 },
];

/** One series in one panel. */
interface Line {
  series: number;
  /** By their place on the x axis. A place with a figure has no gap. */
  cases: Map<number, Point | Gap>;
  /** The points that are drawn, in stretches that no gap interrupts. */
  stretches: Point[][];
}

type Place = (each: Point | Gap) => number;

const isPoint = (each: Point | Gap): each is Point => 'value' in each;

function lineOf(series: number, points: Point[], gaps: Gap[], x: Place): Line {
  const cases = new Map([...gaps, ...points].map((each) => [x(each), each]));
  const ordered = [...cases.values()].sort((a, b) => x(a) - x(b));
  const drawn = new Set(thinToExtremes(ordered.filter(isPoint), MOST_VERTICES, ({ value }) => value));
  const stretches: Point[][] = [[]];
  for (const each of ordered) {
    if (!isPoint(each)) stretches.push([]);
    else if (drawn.has(each)) stretches.at(-1)?.push(each);
  }
  return { series, cases, stretches: stretches.filter(({ length }) => length > 0) };
}

function marksOf(
  { series, stretches }: Line,
  subject: Subject,
  x: Place,
  dotted: boolean,
  alone: boolean,
): Plot.Markish[] {
  const style = alone ? undefined : STYLES[series % STYLES.length];
  const marked = stretches.filter(({ length }) => dotted || length === 1).flat();
  return [
    ...bandedLine(stretches, series, x, style?.dashes),
    ...dots(marked, series, subject, { x, y: 'value', r: style?.radius ?? 3.2 }),
  ];
}

/** A stop wherever some line has a vertex or, in a short sweep, a gap. */
function stopsOf(lines: Line[], { quantity }: Subject, axis: Axis, x: Place): Stop[] {
  const short = axis.values.length <= MOST_VERTICES;
  const shown = lines.flatMap(({ cases, stretches }) => (short ? [...cases.values()] : stretches.flat()));
  return [...new Map(shown.map((each) => [x(each), each.result]))]
    .sort(([a], [b]) => a - b)
    .map(([place, result]) => ({
      x: place,
      heading: axis.bytes ? `${axis.name}=${formatSize(place)}` : settingOn([axis], result),
      lines: lines.flatMap(({ series, cases }): Stop['lines'] => {
        const each = cases.get(place);
        return each ? [[series, isPoint(each) ? readingOf(each, quantity) : each.result.status]] : [];
      }),
    }));
}

/** Lines with bands for their intervals, over a numeric parameter. A line breaks at a case without a figure. */
export function lineChart(subject: Subject, axes: Axis[], axis: Axis): Drawing {
  const { quantity } = subject;
  const series = seriesOf(
    subject,
    axes.filter((other) => other !== axis),
  );
  const { facets, spread, notes } = facet(
    subject,
    axes,
    series.axis ? [axis, series.axis] : [axis],
    MOST_PANELS,
  );
  const shown = facets.flatMap(({ points }) => points);
  const x: Place = ({ result }) => Number(valueOn(axis.name, result));
  const [least, most] = [Number(axis.values[0]), Number(axis.values.at(-1))];
  const lineKey = (each: Point | Gap): string => `${series.indexOf(each)} ${settingOn(spread, each.result)}`;
  const inRange = subject.gaps.filter((gap) => x(gap) >= least && x(gap) <= most);
  const gaps = new Map(groupBy(inRange, lineKey).map((group) => [lineKey(group[0]), group]));
  const parts = facets.map(({ title, points }) => {
    const lines = groupBy(points, series.indexOf)
      .map((group) => lineOf(series.indexOf(group[0]), group, gaps.get(lineKey(group[0])) ?? [], x))
      .sort((a, b) => a.series - b.series);
    return { title, lines, stops: stopsOf(lines, subject, axis, x) };
  });
  const dotted = axis.values.length <= MOST_DOTS;
  const y = valueScale(shown, quantity);
  return {
    title: `${titleOf(quantity)} by ${axisTitle(axis)}`,
    note: captionOf([
      ...notes,
      shown.some(({ interval }) => interval) && 'Bands are 95% intervals.',
      dotted && shown.some(isDoubtful) && HOLLOW_NOTE,
      parts.some(({ lines }) => lines.some(({ stretches }) => stretches.length > 1)) &&
        'A line breaks where a case failed or was skipped.',
      axis.values.length > MOST_VERTICES &&
        `Each line is drawn through at most ${MOST_VERTICES} cases, with its peaks and dips among them.`,
    ]),
    legend: series.legend,
    ...drawPanels(parts, ({ title, lines, stops }, size) => {
      const marks = lines.map((line) => marksOf(line, subject, x, dotted, lines.length === 1));
      const options = frame(
        title ? 1 : 0,
        parameterScale(axis, Math.floor((size.width - 40) / TICK_WIDTH)),
        y,
      );
      return drawPanel(
        title,
        size,
        { ...options, marks: [Plot.frame({ anchor: 'bottom', strokeOpacity: 0.4 }), marks] },
        stops,
      );
    }),
  };
}
