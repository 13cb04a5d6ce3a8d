import { incompleteness, noiseNotice } from '../lineup/doubts.js';
import type { Lineup } from '../lineup/lineup.js';
import { standingsOf } from '../lineup/standings.js';
import { counted } from '../text/units.js';
import { deviceViews } from './devices.js';
import { findingsOf, groupView, MOST_LOOSE_LINES } from './groups.js';
import type { GroupView, ReportView, SummaryRow } from './model.js';

export type Overview = Pick<
  ReportView,
  'notices' | 'baseline' | 'devices' | 'findings' | 'unlisted' | 'summary'
> & {
  groups: GroupView[];
};

function noticesOf({ files, fileNames, columns, omitted }: Lineup, rows: SummaryRow[]): string[] {
  const unequal = rows.filter((row) => row.unequal).length;
  return [
    ...files.flatMap((file, index) => {
      const notice = incompleteness(file);
      if (!notice) return [];
      return files.length > 1 ? `${fileNames[index]}: ${notice}` : notice;
    }),
    ...columns.flatMap(({ name, device: { clockFault } }) =>
      clockFault
        ? `On ${name}, ${clockFault}. Its times are by the host's clock, and include the launch.`
        : [],
    ),
    ...(omitted
      ? [`The first run and the latest stand side by side. Another ${omitted} are only in the history.`]
      : []),
    ...noiseNotice(columns),
    ...(unequal > 0
      ? [
          `The devices ran different problem sizes in ${counted(unequal, 'benchmark')}. Rates are compared there, and times are not.`,
        ]
      : []),
  ];
}

/** The part of a report that says which device leads, by how much and at what. */
export function overviewOf(lineup: Lineup): Overview {
  const standings = new Map(lineup.benchmarks.map((each) => [each, standingsOf(each, lineup)]));
  const groups = lineup.groups.map((group, place) => {
    const ranked = group.benchmarks.map((each) => ({
      benchmark: each,
      standings: standings.get(each) ?? [],
    }));
    return groupView(group, ranked, place, lineup);
  });
  const rows = new Map(groups.flatMap((group) => group.rows).map((row) => [row.anchor, row]));
  const summary = lineup.benchmarks.flatMap(({ anchor }) => rows.get(anchor) ?? []);

  const unlisted = (lineup.groups.find(({ loose }) => loose)?.benchmarks.length ?? 0) - MOST_LOOSE_LINES;
  return {
    unlisted: unlisted > 0 ? counted(unlisted, 'more benchmark') : undefined,
    notices: noticesOf(lineup, summary),
    baseline: lineup.baseline?.name,
    devices: deviceViews(lineup, [...standings.values()]),
    findings: findingsOf(groups, lineup),
    summary,
    groups,
  };
}
