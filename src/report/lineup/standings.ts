import { methodDifferences } from '../../compare/conditions.js';
import { trustIn } from '../../results/warnings.js';
import { caseKey } from '../../stored/identity.js';
import type { MeasuredCase } from '../../stored/results.js';
import { type Benchmark, measuredIn } from './benchmarks.js';
import { type Best, bestOf } from './best.js';
import type { Column } from './columns.js';
import type { Quantity } from './figure.js';
import type { Lineup } from './lineup.js';
import { type Speedup, speedupOf } from './speedup.js';

/** How a column did at a benchmark. */
export interface Standing {
  column: Column;
  best?: Best;
  toBaseline?: Match;
  /** Absent unless at least two columns can be ranked, and this is one of them. */
  toLeader?: Speedup;
  notes: string[];
}

/** A speed-up, and the two cases that it is between. */
export interface Match extends Speedup {
  cases: [MeasuredCase, MeasuredCase];
}

/**
 * The speed-up over another column: between the two best cases if they can be compared, and otherwise over
 * the same case in that column.
 */
export function matchOf({ best }: Standing, other: Standing, quantity: Quantity): Match | undefined {
  if (!best || !other.best) return undefined;
  for (const rival of [other.best.result, other.column.cases.get(caseKey(best.result))]) {
    if (rival?.status !== 'ok') continue;
    const speedup = speedupOf(best.result, rival, quantity);
    if (speedup) return { ...speedup, cases: [best.result, rival] };
  }
  return undefined;
}

function notesOf(own: Best, base: Best, match: Match | undefined, quantity: Quantity): string[] {
  if (match?.cases[1] === base.result) return methodDifferences(base.result, own.result);
  if (match) return ['the ratio is to the same case on the baseline'];
  const positive = own.figure.value > 0 && base.figure.value > 0;
  return positive && quantity.better === 'lower' ? ['no ratio, since the work differs'] : [];
}

/** One for each column. Only the most trusted of their figures are ranked. */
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
  const trust = Math.max(...bests.map(({ result }) => trustIn(result)));
  const ranked = bests.filter(({ result }) => trustIn(result) === trust);
  // By the ratios, since those of interleaved cases need not follow their figures.
  const leader = ranked.reduce<Best | undefined>(
    (a, b) => (!a || (speedupOf(b.result, a.result, headline)?.ratio ?? 0) > 1 ? b : a),
    undefined,
  );
  const toLeader = ({ result }: Best): Speedup | undefined =>
    leader && speedupOf(result, leader.result, headline);
  const rankable = ranked.length > 1 && ranked.every(toLeader);
  return standings.map((standing) => {
    const { best } = standing;
    if (!best) return standing;
    const other = base === standing ? undefined : base;
    const toBaseline = other && matchOf(standing, other, headline);
    return {
      ...standing,
      toBaseline,
      toLeader: rankable && ranked.includes(best) ? toLeader(best) : undefined,
      notes: other?.best ? notesOf(best, other.best, toBaseline, headline) : [],
    };
  });
}
