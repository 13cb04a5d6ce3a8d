import type { CaseResult, Search } from '../../stored/results.js';
import { bestOf } from '../lineup/best.js';
import { isFailure, marksOf, tally } from '../lineup/doubts.js';
import { formatMargin, headlineOf, scaleOf } from '../lineup/figure.js';
import { benchmarkKey, benchmarkTitle, groupBy, isMeasured } from '../lineup/group.js';
import { formatParameters } from '../text/parameters.js';
import { formatNumber } from '../text/units.js';
import { grid, type Paint } from './grid.js';

/** One line for each benchmark of a device: its best figure, and the parameters that gave it. */
export function peakLines(cases: CaseResult[], searches: Search[], paint: Paint): string[] {
  const rows = groupBy(cases, benchmarkKey).map((group) => {
    const measured = group.filter(isMeasured);
    const headline = headlineOf(measured);
    const best = bestOf(measured, headline, searches);
    const title = paint(benchmarkTitle(group[0]));
    const failed = group.filter(isFailure);
    if (!best) return [title, '', '', '', paint(tally(group), failed.length > 0 ? 'red' : 'yellow')];
    const { divisor, unit } = scaleOf(headline, best.figure.value);
    const remarks = [
      paint(formatParameters(best.result.parameters)),
      paint(marksOf(best.result).join(' '), 'yellow'),
      paint(best.caveat ? `(${best.caveat})` : '', 'dim'),
      paint(failed.length > 0 ? `(${tally(failed)})` : '', 'red'),
    ];
    return [
      title,
      paint(formatNumber(best.figure.value / divisor), 'bold'),
      paint(unit),
      paint(formatMargin(best.figure), 'dim'),
      remarks.filter(Boolean).join('  '),
    ];
  });
  const columns = [false, true, false, false, false].map((right, index) => ({
    right,
    cells: rows.map((row) => row[index] ?? ''),
  }));
  return grid(columns, paint);
}
