// A long history has more runs than can stand side by side.

import { groupBy } from '../../results/group-by.js';
import type { Benchmark } from './benchmarks.js';
import type { Column } from './columns.js';
import type { Lineup } from './lineup.js';
import { inOrderOfTime } from './runs.js';

/** As many columns as fit a page. */
const MOST_RUNS = 5;

/** Of a device's runs: the oldest, the latest two, and the baseline. */
function keptOf(runs: Column[], baseline: Column | undefined): Column[] {
  const ordered = inOrderOfTime(runs, ({ sources }) => [...sources.values()][0]?.run);
  return ordered.filter((run, at) => at === 0 || at >= runs.length - 2 || run === baseline);
}

/** The same benchmarks in the same order, with fewer columns for a device that has too many runs. */
export function abridgeRuns(lineup: Lineup): Lineup {
  const kept = new Set(
    groupBy(lineup.columns, ({ device }) => device.id).flatMap((runs) =>
      runs.length > MOST_RUNS ? keptOf(runs, lineup.baseline) : runs,
    ),
  );
  if (kept.size === lineup.columns.length) return lineup;
  const narrowed = new Map(
    lineup.benchmarks.map((each) => [
      each,
      { ...each, entries: each.entries.filter(({ column }) => kept.has(column)) },
    ]),
  );
  const narrow = (benchmarks: Benchmark[]): Benchmark[] =>
    benchmarks.flatMap((each) => narrowed.get(each) ?? []);
  return {
    ...lineup,
    columns: lineup.columns.filter((column) => kept.has(column)),
    omitted: lineup.columns.length - kept.size,
    benchmarks: narrow(lineup.benchmarks),
    groups: lineup.groups.map((group) => ({ ...group, benchmarks: narrow(group.benchmarks) })),
  };
}
