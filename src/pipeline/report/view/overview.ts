import { keyAt } from '../charts/palette.js';
import { shortName } from '../lineup/columns.js';
import { incompleteness, isFailure, noiseNotice, tally } from '../lineup/doubts.js';
import type { Lineup } from '../lineup/lineup.js';
import { rankingOf } from '../lineup/standings.js';
import { counted } from '../text/units.js';
import { findingsOf, lineView, MOST_LOOSE_LINES, topLines } from './groups.js';
import type { DeviceView, GroupView, ReportView, SummaryRow } from './model.js';
import { summaryRows } from './summary.js';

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

function deviceViews({ columns, baseline }: Lineup): DeviceView[] {
  return columns.map((column, index) => {
    const { type, platform, driver } = column.device;
    const name = shortName(column.device);
    const cases = [...column.cases.values()];
    return {
      ...keyAt(index, column.name),
      description: [...(column.name.includes(name) ? [] : [name]), type, platform, `driver ${driver}`].join(
        ' · ',
      ),
      baseline: column === baseline,
      tally: tally(cases),
      failed: cases.some(isFailure),
    };
  });
}

/** The part of a report that says which device leads, by how much and at what. */
export function overviewOf(lineup: Lineup): Overview {
  const groups = lineup.groups.map((group, place) => {
    const anchor = `group-${place + 1}`;
    const rankings = group.benchmarks.map((each) => rankingOf(each, lineup));
    // Unlike benchmarks share no unit.
    const rows = group.loose ? rankings.flatMap((each) => summaryRows([each])) : summaryRows(rankings);
    return { title: group.title, anchor, lines: topLines(group, anchor, rankings, lineup), rows };
  });
  const rows = new Map(groups.flatMap((group) => group.rows).map((row) => [row.anchor, row]));
  const summary = lineup.benchmarks.flatMap(({ anchor }) => rows.get(anchor) ?? []);
  const unlisted = (lineup.groups.find(({ loose }) => loose)?.benchmarks.length ?? 0) - MOST_LOOSE_LINES;
  return {
    unlisted: unlisted > 0 ? counted(unlisted, 'more benchmark') : undefined,
    notices: noticesOf(lineup, summary),
    baseline: lineup.baseline?.name,
    devices: deviceViews(lineup),
    findings: findingsOf(
      groups.flatMap(({ lines }) => lines),
      lineup,
    ),
    summary,
    groups: groups.map((group) => ({
      ...group,
      lines: group.lines.map((line) => lineView(line, lineup.columns)),
    })),
  };
}
