import { groupBy } from '../../results/group-by.js';
import { Gallery } from '../charts/gallery.js';
import { abridgeRuns } from '../lineup/abridge.js';
import type { Benchmark } from '../lineup/benchmarks.js';
import { tally } from '../lineup/doubts.js';
import { benchmarkTitle } from '../lineup/group.js';
import { FEWEST_RUNS, historiesOf } from '../lineup/history.js';
import type { Lineup } from '../lineup/lineup.js';
import { counted } from '../text/units.js';
import { caseTable, extentOf, methodOf } from './cases.js';
import { explanationViews } from './explanations.js';
import { factsOf } from './facts.js';
import { benchmarkChanges, describeGaps, historyViews } from './history.js';
import type { BenchmarkView, GroupView, ReportView } from './model.js';
import { overviewOf } from './overview.js';
import { problemsOf } from './problems.js';
import { remarksOf } from './remarks.js';
import { runViews } from './runs.js';
import { samplesPerCase } from './samples.js';
import { searchesOf, searchView } from './searches.js';

/** More names than this do not fit a heading. */
const MOST_SUITES_NAMED = 4;

/** A warning takes 250 bytes of a row. A longer report gives each reason only once for a benchmark. */
const MOST_ROWS_WITH_REASONS = 5000;

export function withBenchmarks(groups: GroupView[], benchmarks: BenchmarkView[]): ReportView['groups'] {
  const byAnchor = new Map(benchmarks.map((benchmark) => [benchmark.anchor, benchmark]));
  return groups.map((group) => ({
    ...group,
    benchmarks: group.rows.flatMap(({ anchor }) => byAnchor.get(anchor) ?? []),
  }));
}

function headingOf({ benchmarks }: Lineup): Pick<ReportView, 'title' | 'description'> {
  const suites = [...new Set(benchmarks.map(({ suite }) => suite))];
  if (suites.length > MOST_SUITES_NAMED) return { title: counted(suites.length, 'suite') };
  return {
    title: suites.join(', ') || 'No cases',
    description: suites.length === 1 ? benchmarks[0]?.suiteDescription : undefined,
  };
}

/**
 * The shipped layouts set only some runs of a long history side by side, and cut a huge ± short. A user's
 * template gets everything.
 */
export function reportView(lineup: Lineup, { forUser = false } = {}): ReportView {
  const shown = forUser ? lineup : abridgeRuns(lineup);
  const { columns, baseline } = lineup;
  const rows = columns.reduce((sum, { cases }) => sum + cases.size, 0);
  const samples = samplesPerCase(rows);
  const gallery = new Gallery(shown.columns, rows);
  const roofline = gallery.roofline(shown.benchmarks);
  const histories = historiesOf(lineup);
  const byBenchmark = new Map(
    groupBy(histories, ({ benchmark }) => benchmark).map((own) => [own[0].benchmark, own]),
  );
  const benchmarks = lineup.benchmarks.map((benchmark, index): BenchmarkView => {
    const searches = searchesOf(benchmark, columns);
    const ownHistories = byBenchmark.get(benchmark) ?? [];
    return {
      title: benchmarkTitle(benchmark),
      anchor: benchmark.anchor,
      description: benchmark.description,
      method: methodOf(benchmark),
      tally: tally(benchmark.entries.map(({ result }) => result)),
      extent: extentOf(benchmark),
      remarks: [...remarksOf(benchmark), ...describeGaps(ownHistories)],
      changes: benchmarkChanges(ownHistories, gallery.severalDevices),
      charts: gallery.chartsOf(
        shown.benchmarks[index] as Benchmark,
        searches,
        ownHistories.filter(({ runs }) => runs.length >= FEWEST_RUNS),
      ),
      searches: searches.map(searchView),
      explanations: explanationViews(shown.benchmarks[index] as Benchmark, shown.columns),
      problems: problemsOf(benchmark.entries, columns.length),
      table: caseTable(benchmark, {
        baseline,
        samples,
        reasons: rows <= MOST_ROWS_WITH_REASONS,
        fullMargins: forUser,
      }),
    };
  });
  const overview = overviewOf(shown);
  const undrawn = `Charts are left out for the last ${counted(gallery.skipped, 'benchmark')}, to keep the report small.`;
  return {
    ...overview,
    ...headingOf(lineup),
    notices: [...overview.notices, ...(gallery.skipped > 0 ? [undrawn] : [])],
    histories: historyViews(histories),
    benchmarks,
    groups: withBenchmarks(overview.groups, benchmarks),
    roofline,
    facts: factsOf(shown.columns.map(({ device }) => device)),
    runs: runViews(lineup),
  };
}
