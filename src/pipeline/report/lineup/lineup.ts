import type { Results } from '../../../core/stored/results.js';
import { type Benchmark, benchmarksOf } from './benchmarks.js';
import { type Column, columnsOf, findBaseline } from './columns.js';
import { type BenchmarkGroup, groupsOf } from './groups.js';

export interface LineupOptions {
  /** The device that ratios refer to: a label, an id, or part of a name or platform. Default: the first. */
  baseline?: string;
  /** A name for each of the results, in order. Default: its `run.label`. */
  labels?: string[];
  /** Where each of the results came from. This tells apart runs of one device that have no labels. */
  origins?: string[];
}

/** Results arranged for a report: devices across, benchmarks down. */
export interface Lineup {
  files: Results[];
  /** The display name of each file. */
  fileNames: string[];
  columns: Column[];
  /** How many more runs there are, where `abridgeRuns` left some out. */
  omitted?: number;
  /** Absent where there is nothing to compare. */
  baseline?: Column;
  benchmarks: Benchmark[];
  /** The same benchmarks, by what they measure. */
  groups: BenchmarkGroup[];
}

export function lineUp(files: Results[], { baseline, labels = [], origins = [] }: LineupOptions): Lineup {
  const columns = columnsOf(files, labels, origins);
  const chosen = findBaseline(columns, baseline);
  const benchmarks = benchmarksOf(files, columns);
  return {
    files,
    fileNames: files.map(
      ({ run }, index) => labels[index] || run?.label || origins[index] || `run ${index + 1}`,
    ),
    columns,
    baseline: columns.length > 1 ? chosen : undefined,
    benchmarks,
    groups: groupsOf(benchmarks),
  };
}
