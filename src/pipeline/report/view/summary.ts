import type { CaseResult } from '../../../core/stored/results.js';
import { TRUST, trustIn } from '../../results/warnings.js';
import { keyAt } from '../charts/palette.js';
import { isFailure, marksOf, tally } from '../lineup/doubts.js';
import { formatAmount, formatFullMargin, formatValue, scaleOf, titleOf } from '../lineup/figure.js';
import { describeGain } from '../lineup/gain.js';
import { benchmarkTitle } from '../lineup/group.js';
import { sizesDiffer } from '../lineup/sizes.js';
import { describeSpeedup } from '../lineup/speedup.js';
import { hasFigures, type Ranking, type Standing } from '../lineup/standings.js';
import { formatParameters } from '../text/parameters.js';
import { formatSize } from '../text/units.js';
import type { SummaryCell, SummaryRow } from './model.js';
import { doubtsView } from './reasons.js';

/** `1 invalid, 2 skipped` for the cases without figures, or `not run`. */
export function describeMissing(cases: CaseResult[]): string {
  return cases.length === 0 ? 'not run' : tally(cases.filter(({ status }) => status !== 'ok'));
}

/** `bandwidth, higher is better`. Only a measured case tells what a benchmark's metrics are. */
export function describeHeadline(ranking: Ranking): string {
  const { headline } = ranking.benchmark;
  return hasFigures(ranking) ? `${titleOf(headline)}, ${headline.better} is better` : '';
}

/** `largest` is the highest figure in the group that has the same unit. */
function cellOf(
  standing: Standing,
  index: number,
  { benchmark, standings }: Ranking,
  largest: number,
): SummaryCell {
  const { headline } = benchmark;
  const { column, cases, best, unequalSize, toBaseline, toLeader, notes } = standing;
  const cell = {
    device: keyAt(index, column.name),
    missing: describeMissing(cases),
    failed: cases.some(isFailure),
  };
  if (!best) return cell;
  const { result, figure } = best;
  const scale = scaleOf(headline, headline.kind === 'rate' ? largest : figure.value);
  const amount = formatAmount(figure.value, headline, scale);
  const untrusted = trustIn(result) < TRUST.validated;
  return {
    ...cell,
    ...doubtsView(result, figure, column),
    figure: formatValue(figure.value, headline),
    amount,
    whole: amount.replace(/\..*/, ''),
    fraction: amount.replace(/^[^.]*/, ''),
    unit: scale.unit,
    margin: formatFullMargin(figure),
    size: unequalSize === undefined ? undefined : formatSize(unequalSize),
    parameters: formatParameters(result.parameters),
    gain: describeGain(result, column),
    ratio: toBaseline && describeSpeedup(toBaseline),
    uncounted: toBaseline?.cases.some((each) => marksOf(each).length > 0),
    share: toLeader && (toLeader.ratio * 100).toFixed(1),
    winner: toLeader?.tie,
    leads: !untrusted && standings.every((other) => Boolean(other.toLeader?.tie) === (other === standing)),
    untrusted,
    marks: marksOf(result),
    note: [...(best.caveat ? [best.caveat] : []), ...notes].join('; '),
  };
}

/** The rows of one group. Its rates share a unit, so that a thousandfold gap shows in the digits. */
export function summaryRows(group: Ranking[]): SummaryRow[] {
  const largest = new Map<string, number>();
  for (const { benchmark, standings } of group) {
    const { unit } = benchmark.headline;
    largest.set(
      unit,
      Math.max(largest.get(unit) ?? 0, ...standings.map(({ best }) => best?.figure.value ?? 0)),
    );
  }
  return group.map((ranking) => {
    const { benchmark, standings } = ranking;
    const { headline } = benchmark;
    return {
      title: benchmarkTitle(benchmark),
      anchor: benchmark.anchor,
      quantity: describeHeadline(ranking),
      unequal: sizesDiffer(benchmark.entries),
      cells: standings.map((each, index) => cellOf(each, index, ranking, largest.get(headline.unit) ?? 0)),
    };
  });
}
