import type { BenchmarkRecord, CaseResult, MeasuredCase, Results } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import type { Column } from './columns.js';
import { headlineOf, type Quantity } from './figure.js';
import { benchmarkKey, isMeasured } from './group.js';

/** A result, and where in the report it belongs. */
export interface Entry {
  /** Its `caseKey`. */
  key: string;
  column: Column;
  result: CaseResult;
}

/** One benchmark's results on every device. */
export interface Benchmark extends BenchmarkRecord {
  /** Unique in the report, and fit for a URL's fragment or a file's name. */
  anchor: string;
  headline: Quantity;
  entries: Entry[];
}

/** Leaves room in a file's name for the report's own. */
const LONGEST_ANCHOR = 60;

export function measuredIn(entries: Entry[], column?: Column): MeasuredCase[] {
  const chosen = column ? entries.filter((entry) => entry.column === column) : entries;
  return chosen.map(({ result }) => result).filter(isMeasured);
}

export function benchmarksOf(files: Results[], columns: Column[]): Benchmark[] {
  const records = new Map<string, BenchmarkRecord>();
  for (const record of files.flatMap(({ benchmarks = [] }) => benchmarks)) {
    // A group that one file names holds for the files that name none.
    const group = record.group ?? records.get(benchmarkKey(record))?.group;
    records.set(benchmarkKey(record), { ...record, group });
  }
  const all = columns.flatMap((column) =>
    [...column.cases].map(([key, result]) => ({ key, column, result })),
  );
  return groupBy(all, ({ result }) => benchmarkKey(result)).map((entries, index) => {
    const { suite, benchmark } = entries[0].result;
    const words = `${index + 1} ${suite} ${benchmark}`.toLowerCase().slice(0, LONGEST_ANCHOR);
    return {
      ...records.get(benchmarkKey({ suite, benchmark })),
      suite,
      benchmark,
      anchor: words.match(/[a-z\d]+/g)?.join('-') ?? '',
      headline: headlineOf(measuredIn(entries)),
      entries,
    };
  });
}
