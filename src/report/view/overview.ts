import { incompleteness } from '../lineup/doubts.js';
import type { Lineup } from '../lineup/lineup.js';
import { deviceViews } from './devices.js';
import type { ReportView } from './model.js';
import { standingsOf, summaryRow } from './summary.js';

export type Overview = Pick<ReportView, 'notices' | 'baseline' | 'devices' | 'summary'>;

/** The part of a report that says which device wins, by how much and at what. */
export function overviewOf(lineup: Lineup): Overview {
  const { files, fileNames, benchmarks } = lineup;
  const standings = benchmarks.map((benchmark) => standingsOf(benchmark, lineup));
  return {
    notices: files.flatMap((file, index) => {
      const notice = incompleteness(file);
      if (!notice) return [];
      return files.length > 1 ? `${fileNames[index]}: ${notice}` : notice;
    }),
    baseline: lineup.baseline?.name,
    devices: deviceViews(lineup, standings),
    summary: benchmarks.map((benchmark, index) => summaryRow(benchmark, standings[index] ?? [])),
  };
}
