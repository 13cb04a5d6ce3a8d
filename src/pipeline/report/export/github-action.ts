import { marksOf } from '../lineup/doubts.js';
import { formatFullMargin, timeFigure } from '../lineup/figure.js';
import { describeGain } from '../lineup/gain.js';
import type { Lineup } from '../lineup/lineup.js';
import { entriesOf, exportName } from './names.js';

/**
 * For github-action-benchmark's `customSmallerIsBetter`. Smaller must be better for every value in the file,
 * so only times are exported.
 */
export function exportGithubAction(lineup: Lineup): string {
  const rows = entriesOf(lineup).flatMap((entry) => {
    const { result, column } = entry;
    if (result.status !== 'ok') return [];
    const figure = timeFigure(result);
    const gain = describeGain(result, column);
    const method = `${result.statistic} ${result.timer} time`;
    return {
      name: exportName(entry, lineup),
      unit: 'ns',
      value: figure.value,
      range: formatFullMargin(figure) || undefined,
      extra: [column.device.name, method, ...(gain ? [gain] : []), ...marksOf(result)].join('\n'),
    };
  });
  return `${JSON.stringify(rows, null, 2)}\n`;
}
