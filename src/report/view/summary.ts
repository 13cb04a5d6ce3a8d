import { methodDifferences } from '../../compare/conditions.js';
import { caseKey } from '../../stored/identity.js';
import { keyAt } from '../charts/palette.js';
import { type Benchmark, measuredIn } from '../lineup/benchmarks.js';
import { type Best, bestOf } from '../lineup/best.js';
import type { Column } from '../lineup/columns.js';
import { isFailure, marksOf, tally } from '../lineup/doubts.js';
import { formatMargin, formatValue, isBetter, type Quantity, titleOf } from '../lineup/figure.js';
import { benchmarkTitle } from '../lineup/group.js';
import type { Lineup } from '../lineup/lineup.js';
import { describeSpeedup, type Speedup, speedupOf } from '../lineup/speedup.js';
import { formatParameters } from '../text/parameters.js';
import type { SummaryCell, SummaryRow } from './model.js';

/** How a column did at a benchmark. */
export interface Standing {
  column: Column;
  best?: Best;
  toBaseline?: Speedup;
  /** Absent unless at least two columns can be ranked. */
  toLeader?: Speedup;
  notes: string[];
}

/**
 * The speed-up over another column: between the two best cases if they can be compared, and otherwise over
 * the same case in that column.
 */
function against(best: Best, other: Standing, quantity: Quantity): { speedup?: Speedup; notes: string[] } {
  if (!other.best) return { notes: [] };
  const direct = speedupOf(best.result, other.best.result, quantity);
  if (direct) return { speedup: direct, notes: methodDifferences(other.best.result, best.result) };
  const twin = other.column.cases.get(caseKey(best.result));
  const speedup = twin?.status === 'ok' ? speedupOf(best.result, twin, quantity) : undefined;
  if (speedup) return { speedup, notes: ['the ratio is to the same case on the baseline'] };
  const positive = best.figure.value > 0 && other.best.figure.value > 0;
  return { notes: positive ? ['no ratio, since the work differs'] : [] };
}

export function standingsOf({ entries, headline }: Benchmark, { columns, baseline }: Lineup): Standing[] {
  const standings = columns.map(
    (column): Standing => ({
      column,
      best: bestOf(measuredIn(entries, column), headline, column.searches),
      notes: [],
    }),
  );
  const base = standings.find(({ column }) => column === baseline);
  const bests = standings.flatMap(({ best }) => best ?? []);
  const leader = bests.find((a) => !bests.some((b) => isBetter(b.figure.value, a.figure.value, headline)));
  const toLeader = ({ result }: Best): Speedup | undefined =>
    leader && speedupOf(result, leader.result, headline);
  const rankable = bests.length > 1 && bests.every(toLeader);
  return standings.map((standing) => {
    if (!standing.best) return standing;
    const { speedup, notes = [] } = base && base !== standing ? against(standing.best, base, headline) : {};
    return {
      ...standing,
      toBaseline: speedup,
      toLeader: rankable ? toLeader(standing.best) : undefined,
      notes,
    };
  });
}

function cellOf(standing: Standing, index: number, { entries, headline }: Benchmark): SummaryCell {
  const { column, best, toBaseline, toLeader, notes } = standing;
  const own = entries.filter((entry) => entry.column === column).map(({ result }) => result);
  const cell = {
    device: keyAt(index, column.name),
    missing: own.length === 0 ? 'not run' : tally(own.filter(({ status }) => status !== 'ok')),
    failed: own.some(isFailure),
  };
  if (!best) return cell;
  return {
    ...cell,
    figure: formatValue(best.figure.value, headline),
    margin: formatMargin(best.figure),
    parameters: formatParameters(best.result.parameters),
    ratio: toBaseline && describeSpeedup(toBaseline),
    share: toLeader && (toLeader.ratio * 100).toFixed(1),
    winner: toLeader?.tie,
    marks: marksOf(best.result),
    note: [...(best.caveat ? [best.caveat] : []), ...notes].join('; '),
  };
}

export function summaryRow(benchmark: Benchmark, standings: Standing[]): SummaryRow {
  return {
    title: benchmarkTitle(benchmark),
    anchor: benchmark.anchor,
    quantity: `${titleOf(benchmark.headline)}, ${benchmark.headline.better} is better`,
    cells: standings.map((standing, index) => cellOf(standing, index, benchmark)),
  };
}
