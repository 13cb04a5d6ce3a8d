import { Gallery } from '../charts/gallery.js';
import { type Benchmark, measuredIn } from '../lineup/benchmarks.js';
import { tally } from '../lineup/doubts.js';
import { benchmarkTitle } from '../lineup/group.js';
import type { Lineup } from '../lineup/lineup.js';
import { counted } from '../text/units.js';
import { caseTable } from './cases.js';
import { factsOf } from './facts.js';
import type { BenchmarkView, ReportView } from './model.js';
import { overviewOf } from './overview.js';
import { problemsOf } from './problems.js';
import { runViews } from './runs.js';
import { samplesPerCase } from './samples.js';
import { searchesOf, searchView } from './searches.js';

/** More names than this do not fit a heading. */
const MOST_SUITES_NAMED = 4;

function headingOf({ benchmarks }: Lineup): Pick<ReportView, 'title' | 'description'> {
  const suites = [...new Set(benchmarks.map(({ suite }) => suite))];
  if (suites.length > MOST_SUITES_NAMED) return { title: counted(suites.length, 'suite') };
  return {
    title: suites.join(', ') || 'No cases',
    description: suites.length === 1 ? benchmarks[0]?.suiteDescription : undefined,
  };
}

function methodOf({ entries }: Benchmark): string {
  const methods = measuredIn(entries).map(
    ({ statistic, timer, cache }) => `${statistic} ${timer} time${cache === 'cold' ? ', cold cache' : ''}`,
  );
  return [...new Set(methods)].join('; ');
}

export function reportView(lineup: Lineup): ReportView {
  const { columns, baseline } = lineup;
  const rows = columns.reduce((sum, { cases }) => sum + cases.size, 0);
  const samples = samplesPerCase(rows);
  const gallery = new Gallery(columns, rows);
  const roofline = gallery.roofline(lineup.benchmarks);
  const benchmarks = lineup.benchmarks.map((benchmark): BenchmarkView => {
    const searches = searchesOf(benchmark, columns);
    return {
      title: benchmarkTitle(benchmark),
      anchor: benchmark.anchor,
      description: benchmark.description,
      method: methodOf(benchmark),
      tally: tally(benchmark.entries.map(({ result }) => result)),
      charts: gallery.chartsOf(benchmark, searches),
      searches: searches.map(searchView),
      problems: problemsOf(benchmark.entries, columns.length),
      table: caseTable(benchmark, baseline, samples),
    };
  });
  const overview = overviewOf(lineup);
  const undrawn = `Charts are left out for the last ${counted(gallery.refused, 'benchmark')}, to keep the report small.`;
  return {
    ...overview,
    ...headingOf(lineup),
    notices: [...overview.notices, ...(gallery.refused > 0 ? [undrawn] : [])],
    benchmarks,
    roofline,
    facts: factsOf(columns.map(({ device }) => device)),
    runs: runViews(lineup),
  };
}
