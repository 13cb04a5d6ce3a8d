import { groupBy } from '../../../results/group-by.js';
import { type Benchmark, type Entry, measuredIn } from '../../lineup/benchmarks.js';
import type { Column } from '../../lineup/columns.js';
import { stepNames, TIME } from '../../lineup/figure.js';
import { thin } from '../../lineup/group.js';
import { bufferTotal, sizesDiffer } from '../../lineup/sizes.js';
import { formatParameters } from '../../text/parameters.js';
import { formatSize } from '../../text/units.js';
import { seriesOf } from '../facets.js';
import { HOLLOW_NOTE } from '../marks.js';
import { captionOf, type Drawing } from '../panel.js';
import { isDoubtful, subjectOf } from '../points.js';
import { barPanels } from './bar-panel.js';

/** Two rows of panels. The table has every case's steps. */
const MOST_CASES = 6;

/** Time without `better`. With it, one short step would make the scale logarithmic and hide the long ones. */
const STEP_TIME = { ...TIME, better: undefined };

/** The time of each named step, a panel for each case. Steps may nest, so they are not stacked. */
export function stepChart({ entries }: Benchmark, columns: Column[]): Drawing | undefined {
  const names = stepNames(measuredIn(entries));
  if (names.length < 2) return undefined;
  const stepped = entries.filter((entry) => stepNames(measuredIn([entry])).length > 0);
  const cases = groupBy(stepped, ({ key }) => key);
  const unequal = sizesDiffer(stepped);
  const sizeOf = ({ result }: Entry): string =>
    unequal && result.status === 'ok' ? ` with ${formatSize(bufferTotal(result) ?? 0)}` : '';
  // Devices share a panel only where they ran the same size.
  const alike = thin(cases, MOST_CASES).flatMap((sameCase) => groupBy(sameCase, sizeOf));
  const facets = alike.map((group) => ({
    title: (formatParameters(group[0].result.parameters) + sizeOf(group[0])).trim(),
    bars: subjectOf(group, TIME, columns).points.flatMap(({ result, device }) =>
      Object.entries(result.steps ?? {}).map(([name, value]) => ({
        result,
        device,
        value,
        row: names.indexOf(name),
        series: device,
      })),
    ),
  }));
  return {
    title: 'time by step',
    note: captionOf([
      cases.length > MOST_CASES && `These are ${MOST_CASES} of ${cases.length} cases, evenly chosen.`,
      facets.some(({ bars }) => bars.some(isDoubtful)) && HOLLOW_NOTE,
    ]),
    legend: seriesOf(subjectOf(stepped, TIME, columns), []).legend,
    ...barPanels(facets, names, { quantity: STEP_TIME, devices: columns.map(({ name }) => name) }),
  };
}
