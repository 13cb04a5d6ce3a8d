import { TRUST, trustIn } from '../../results/warnings.js';
import { type Benchmark, type Entry, measuredIn } from '../lineup/benchmarks.js';
import { bestOf } from '../lineup/best.js';
import type { Column } from '../lineup/columns.js';
import { figureOf, type Quantity } from '../lineup/figure.js';
import { isMeasured } from '../lineup/group.js';
import { counted } from '../text/units.js';
import { caseTable } from '../view/cases.js';
import { type Paint, tableLines } from './grid.js';

/** About a screen. A longer sweep is better read in the report, which sorts and filters. */
const MOST_ROWS = 60;

/** How many of a longer sweep's cases are shown. */
const ROWS_WHEN_CUT = 20;

/** The best cases where they can be ranked, or else the first; in the order of the run. */
function selectRows(entries: Entry[], headline: Quantity): Entry[] {
  if (headline.better !== 'higher') return entries.slice(0, ROWS_WHEN_CUT);
  const ranked = measuredIn(entries)
    .map((result) => ({ result, value: figureOf(result, headline)?.value ?? -Number.MAX_VALUE }))
    .sort((a, b) => b.value - a.value);
  const kept = new Set<Entry['result']>(ranked.slice(0, ROWS_WHEN_CUT).map(({ result }) => result));
  return entries.filter(({ result }) => kept.has(result));
}

/** The table of a benchmark's cases on its only device. Those without figures are listed apart, with their messages. */
export function caseLines(benchmark: Benchmark, { searches }: Column, paint: Paint): string[] {
  const { headline } = benchmark;
  const all = benchmark.entries.filter(({ result }) => isMeasured(result));
  const entries = all.length > MOST_ROWS ? selectRows(all, headline) : all;
  const best = bestOf(measuredIn(all), headline, searches);
  const leads = best && all.length > 1 && !best.caveat && trustIn(best.result) === TRUST.validated;
  const table = caseTable({ ...benchmark, entries }, { brief: true, best: leads ? best.result : undefined });
  const lines = tableLines(table, paint);
  if (entries.length === all.length) return lines;
  const shown = `the ${headline.better === 'higher' ? 'best' : 'first'} ${entries.length}`;
  const left = counted(all.length - entries.length, 'more row');
  return [...lines, paint(`  These are ${shown}; the report has ${left}.`, 'dim')];
}
