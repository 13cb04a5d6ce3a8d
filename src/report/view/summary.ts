import { TRUST, trustIn } from '../../results/warnings.js';
import { keyAt } from '../charts/palette.js';
import type { Benchmark } from '../lineup/benchmarks.js';
import { isFailure, marksOf, tally } from '../lineup/doubts.js';
import {
  formatAmount,
  formatFullMargin,
  formatValue,
  type Quantity,
  scaleOf,
  titleOf,
} from '../lineup/figure.js';
import { describeGain } from '../lineup/gain.js';
import { benchmarkTitle } from '../lineup/group.js';
import { bufferTotal, sizesDiffer, workDiffers } from '../lineup/sizes.js';
import { describeSpeedup } from '../lineup/speedup.js';
import type { Standing } from '../lineup/standings.js';
import { formatParameters } from '../text/parameters.js';
import { formatSize } from '../text/units.js';
import type { SummaryCell, SummaryRow } from './model.js';
import { doubtsView } from './reasons.js';

/** A benchmark, and how each column did at it. */
export interface Ranked {
  benchmark: Benchmark;
  standings: Standing[];
}

/** The size to give beside a time, where another device's is for a different one. */
function sizeOf({ best }: Standing, standings: Standing[], quantity: Quantity): string | undefined {
  if (!best || quantity.kind !== 'time') return undefined;
  const total = bufferTotal(best.result);
  const unlike = standings.some((other) => other.best && workDiffers(best.result, other.best.result));
  return unlike && total !== undefined ? formatSize(total) : undefined;
}

/** `largest` is the highest figure in the group that has the same unit. */
function cellOf(
  standing: Standing,
  index: number,
  { benchmark, standings }: Ranked,
  largest: number,
): SummaryCell {
  const { entries, headline } = benchmark;
  const { column, best, toBaseline, toLeader, notes } = standing;
  const own = entries.filter((entry) => entry.column === column).map(({ result }) => result);
  const cell = {
    device: keyAt(index, column.name),
    missing: own.length === 0 ? 'not run' : tally(own.filter(({ status }) => status !== 'ok')),
    failed: own.some(isFailure),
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
    size: sizeOf(standing, standings, headline),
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
export function summaryRows(group: Ranked[]): SummaryRow[] {
  const largest = new Map<string, number>();
  for (const { benchmark, standings } of group) {
    const { unit } = benchmark.headline;
    largest.set(
      unit,
      Math.max(largest.get(unit) ?? 0, ...standings.map(({ best }) => best?.figure.value ?? 0)),
    );
  }
  return group.map((ranked) => {
    const { benchmark, standings } = ranked;
    const { headline } = benchmark;
    return {
      title: benchmarkTitle(benchmark),
      anchor: benchmark.anchor,
      // Only a measured case tells what a benchmark's metrics are.
      quantity: standings.some(({ best }) => best)
        ? `${titleOf(headline)}, ${headline.better} is better`
        : '',
      unequal: sizesDiffer(benchmark.entries),
      cells: standings.map((each, index) => cellOf(each, index, ranked, largest.get(headline.unit) ?? 0)),
    };
  });
}
