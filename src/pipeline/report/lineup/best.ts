import { caseKey } from '../../../core/stored/identity.js';
import type { MeasuredCase, Search } from '../../../core/stored/results.js';
import type { Figure } from '../../results/ratio.js';
import { areTwins } from '../../results/twins.js';
import { trustIn } from '../../results/warnings.js';
import { latestValue } from '../../results/workload.js';
import { buffersDiffer } from '../../verdicts/conditions.js';
import { isLoss } from '../text/search-gain.js';
import { describeIdle, workConflicts } from '../text/twins.js';
import { formatRatio, formatTime } from '../text/units.js';
import { figureOf, formatValue, isBetter, type Quantity } from './figure.js';
import { benchmarkKey } from './group.js';

export interface Best {
  result: MeasuredCase;
  figure: Figure;
  /** Set where this figure may be the best only because its problem is the smallest, is one of several of the same case, or won no search. */
  caveat?: string;
}

/**
 * The cases that can be ranked. A time of zero means that the clock did not tick, and must not beat a real
 * time.
 */
function rankable(cases: MeasuredCase[], quantity: Quantity): Best[] {
  const all = cases.flatMap((result) => {
    const figure = figureOf(result, quantity);
    return figure ? [{ result, figure }] : [];
  });
  const timed = all.filter(({ result }) => result.time[result.statistic] > 0);
  const pool = timed.length > 0 ? timed : all;
  const most = pool.reduce((trust, { result }) => Math.max(trust, trustIn(result)), 0);
  return pool.filter(({ result }) => trustIn(result) === most);
}

function caveatOf(best: Best, worst: Best, all: Best[], quantity: Quantity): string | undefined {
  if (quantity.better === 'higher' || best === worst || areTwins(best.result, worst.result)) return undefined;
  const sizesDiffer = all.some(({ result }) => buffersDiffer(result, best.result));
  if (!sizesDiffer && quantity.kind !== 'time') return undefined;
  const reach = formatValue(worst.figure.value, quantity);
  return `${sizesDiffer ? 'lowest of unequal sizes' : 'lowest, but work may differ'}; up to ${reach}`;
}

function twinCaveat({ result }: Best, cases: MeasuredCase[]): string | undefined {
  const twins = cases.filter((each) => areTwins(each, result));
  if (twins.length < 2) return undefined;
  return describeIdle(twins) + (workConflicts(twins) ? ' but to the declared work' : '');
}

/** A search measures its finalists again, so its winner is preferred to a trial that was fast by luck. */
function searchWinners(cases: MeasuredCase[], quantity: Quantity, searches: Search[]): MeasuredCase[] {
  const keys = new Set(
    searches
      // A case outside a search's bounds, or one that suits a single shape of a workload, must not be shown as the best.
      .filter(({ objective, bounds, workload }) => objective === quantity.name || bounds || workload)
      .flatMap(({ suite, benchmark, device, winners: [parameters] }) =>
        parameters ? device + caseKey({ suite, benchmark, parameters }) : [],
      ),
  );
  return keys.size > 0 ? cases.filter((result) => keys.has(result.device + caseKey(result))) : [];
}

function searchCaveat({ result }: Best, cases: MeasuredCase[], searches: Search[]): string | undefined {
  const own = searches.find(
    (search) =>
      benchmarkKey(search) === benchmarkKey(result) &&
      Object.entries(search.fixed).every(([name, value]) => result.parameters[name] === value),
  );
  if (own?.winners.length === 0) return 'its search has no winner';
  if (own?.gain && isLoss(own.gain)) return "the search's winner is slower than today's setting";
  if (!own?.workload) return undefined;
  const total = latestValue(own, result.parameters, new Map(cases.map((each) => [caseKey(each), each])));
  const gain = own.gain ? `, which is ${formatRatio(own.gain.speedup)} as fast as today's setting` : '';
  return total === undefined
    ? undefined
    : `the winner's ${own.workload.length} weighted cases take ${formatTime(total)} in all${gain}`;
}

/** The best of one benchmark's cases on one device. */
export function bestOf(cases: MeasuredCase[], quantity: Quantity, searches: Search[]): Best | undefined {
  const winners = searchWinners(cases, quantity, searches);
  const all = rankable(winners.length > 0 ? winners : cases, quantity);
  if (all.length === 0) return undefined;
  const best = all.reduce((a, b) => (isBetter(b.figure.value, a.figure.value, quantity) ? b : a));
  const worst = all.reduce((a, b) => (isBetter(a.figure.value, b.figure.value, quantity) ? b : a));
  const caveats = [
    searchCaveat(best, cases, searches),
    caveatOf(best, worst, all, quantity),
    twinCaveat(best, cases),
  ];
  return { ...best, caveat: caveats.filter(Boolean).join('; ') || undefined };
}
