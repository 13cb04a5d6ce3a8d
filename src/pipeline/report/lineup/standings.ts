import { caseKey } from '../../../core/stored/identity.js';
import type { CaseResult } from '../../../core/stored/results.js';
import { trustIn } from '../../results/warnings.js';
import { methodDifferences } from '../../verdicts/conditions.js';
import { meetSameChecks } from '../../verdicts/problem.js';
import type { Benchmark } from './benchmarks.js';
import { type Best, bestOf } from './best.js';
import type { Column } from './columns.js';
import type { Quantity } from './figure.js';
import { isMeasured } from './group.js';
import type { Lineup } from './lineup.js';
import { bufferTotal, workDiffers } from './sizes.js';
import { type Speedup, speedupOf } from './speedup.js';

/** How a column did at a benchmark. */
export interface Standing {
  column: Column;
  /** All its cases, with or without figures. */
  cases: CaseResult[];
  best?: Best;
  /** The bytes in the best case's buffers, where its figure is a time and another column's is for other work. */
  unequalSize?: number;
  toBaseline?: Speedup;
  /** Absent unless at least two columns can be ranked, and this is one of them. */
  toLeader?: Speedup;
  notes: string[];
}

/** A benchmark, with a standing for each column. */
export interface Ranking {
  benchmark: Benchmark;
  standings: Standing[];
}

export function hasFigures({ standings }: Ranking): boolean {
  return standings.some(({ best }) => best);
}

function shareCase(own: Standing, other: Standing): boolean {
  return own.cases.some((result) => other.column.cases.has(caseKey(result)));
}

/** Where two columns share no case, a parameter may set the work. Only their checks can show that it does not. */
function mayDifferInWork(own: Standing, other: Standing, { kind }: Quantity): boolean {
  if (kind !== 'time' || !own.best || !other.best) return false;
  return !shareCase(own, other) && !meetSameChecks(other.best.result, own.best.result);
}

/**
 * The speed-up over another column: between the two best cases if they can be compared, and otherwise over
 * the same case in that column.
 */
export function speedupOver(own: Standing, other: Standing, quantity: Quantity): Speedup | undefined {
  const { best } = own;
  if (!best || !other.best || mayDifferInWork(own, other, quantity)) return undefined;
  for (const rival of [other.best.result, other.column.cases.get(caseKey(best.result))]) {
    if (rival?.status !== 'ok') continue;
    const speedup = speedupOf(best.result, rival, quantity);
    if (speedup) return speedup;
  }
  return undefined;
}

function notesOf(own: Best, base: Best, speedup: Speedup | undefined, quantity: Quantity): string[] {
  if (speedup?.cases[1] === base.result) return methodDifferences(base.result, own.result);
  if (speedup) return ['the ratio is to the same case on the baseline'];
  const positive = own.figure.value > 0 && base.figure.value > 0;
  return positive && quantity.better === 'lower' ? ['no ratio, since the work differs'] : [];
}

/** Only the most trusted of the columns' figures are ranked. */
export function rankingOf(benchmark: Benchmark, { columns, baseline }: Lineup): Ranking {
  const { entries, headline } = benchmark;
  const standings = columns.map((column): Standing => {
    const cases = entries.filter((entry) => entry.column === column).map(({ result }) => result);
    return { column, cases, best: bestOf(cases.filter(isMeasured), headline, column.searches), notes: [] };
  });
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
  const first = standings.find(({ best }) => best === leader) as Standing;
  const rankable =
    ranked.length > 1 &&
    ranked.every(toLeader) &&
    !standings.some((each) => mayDifferInWork(each, first, headline));
  for (const standing of standings) {
    const { best } = standing;
    if (!best) continue;
    if (headline.kind === 'time' && bests.some(({ result }) => workDiffers(best.result, result)))
      standing.unequalSize = bufferTotal(best.result);
    if (rankable && ranked.includes(best)) standing.toLeader = toLeader(best);
    if (!base?.best || base === standing) continue;
    standing.toBaseline = speedupOver(standing, base, headline);
    standing.notes = notesOf(best, base.best, standing.toBaseline, headline);
    if (shareCase(standing, base)) continue;
    if (standing.toBaseline)
      standing.notes.push('the ratio is to another case, since the baseline has none of these');
    else standing.notes = ['no ratio, since the baseline has none of these cases'];
  }
  return { benchmark, standings };
}
