import { abridgeRuns } from '../lineup/abridge.js';
import { measuredIn } from '../lineup/benchmarks.js';
import { historiesOf } from '../lineup/history.js';
import type { Lineup } from '../lineup/lineup.js';
import { historyViews } from '../view/history.js';
import type { GroupLine, HistoryView, Style, SummaryRow } from '../view/model.js';
import { overviewOf } from '../view/overview.js';
import { remarksOf } from '../view/remarks.js';
import { grid, joinParagraphs, type Paint, painter } from './grid.js';
import { afterFigure, figureColumns } from './peaks.js';
import { doubtLines, remarkLines } from './problems.js';
import { renderTerminal } from './run.js';

const STYLES: Record<string, Style> = {
  faster: 'green',
  slower: 'red',
  mended: 'green',
  failed: 'red',
  missing: 'yellow',
};

function summaryLines({ title, quantity, cells }: SummaryRow, remarks: string[], paint: Paint): string[] {
  const columns = [
    { cells: cells.map(({ device }) => paint(device.name)) },
    ...figureColumns(cells, paint, ({ leads }) => (leads ? 'green' : undefined)),
    {
      right: true,
      cells: cells.map(({ ratio = '', uncounted }) => paint(ratio, uncounted ? 'dim' : 'bold')),
    },
    { cells: cells.map((cell) => afterFigure(cell, paint, cell.missing)) },
  ];
  const head = `${paint(title, 'bold')}  ${paint(quantity, 'dim')}`.trimEnd();
  return [head, ...grid(columns, paint), ...remarkLines(remarks, paint)];
}

/** A line for each group, for the device with that index. */
function groupLines(groups: GroupLine[], index: number, paint: Paint): string[] {
  const cells = groups.flatMap((group) => group.cells[index] ?? []);
  return grid(
    [
      { cells: groups.map(({ title }) => paint(title)) },
      {
        right: true,
        cells: cells.map(({ ratio = 'no ratio', kind }) =>
          paint(ratio, kind ? (STYLES[kind] ?? 'bold') : 'dim'),
        ),
      },
      {
        cells: cells.map(({ estimate = '', basis = '', omitted }) =>
          paint([`${estimate} ${basis}`.trim(), omitted].filter(Boolean).join('; '), 'dim'),
        ),
      },
    ],
    paint,
  );
}

function historyLines(history: HistoryView, paint: Paint): string[] {
  const { title, period = '', changes, more, calm, unclear, gaps } = history;
  const columns = [
    { cells: changes.map((each) => paint(each.title)) },
    { cells: changes.map(({ change, kind }) => paint(change, STYLES[kind])) },
    { cells: changes.map(({ run, commit }) => paint(`at ${run}${commit ? ` (${commit})` : ''}`)) },
    { cells: changes.map(({ detail }) => paint(detail, 'dim')) },
  ];
  return [
    `${paint(title, 'bold')}  ${paint(period, 'dim')}`.trimEnd(),
    ...(calm ? [`  ${calm}`] : grid(columns, paint)),
    ...(more ? [paint(`  The HTML report has ${more}.`, 'dim')] : []),
    ...[...(unclear ? [unclear] : []), ...gaps].map((sentence) => paint(`  ${sentence}`, 'dim')),
  ];
}

/**
 * The tables of a single device; or, of several, each benchmark's best figures side by side. The groups'
 * ratios and the changes over time come last, since that is what stays on the screen.
 */
export function renderOverview(whole: Lineup, color: boolean): string {
  if (!whole.baseline) return whole.files.map((file) => renderTerminal(file, { color })).join('\n');
  const lineup = abridgeRuns(whole);
  const paint = painter(color);
  const { notices, baseline, devices, groups, unlisted } = overviewOf(lineup);
  const entries = lineup.benchmarks.flatMap((benchmark) => benchmark.entries);
  const measured = groups.flatMap(({ lines }) => lines);
  const remarks = new Map(lineup.benchmarks.map((each) => [each.anchor, remarksOf(each)]));
  const tallies = [
    { cells: devices.map(({ name }) => paint(name)) },
    { cells: devices.map(({ tally, failed }) => paint(tally, failed ? 'red' : 'dim')) },
  ];
  return joinParagraphs([
    ...groups.flatMap(({ rows }) =>
      rows.map((row) => summaryLines(row, remarks.get(row.anchor) ?? [], paint)),
    ),
    doubtLines(measuredIn(entries), new Set(measuredIn(entries.filter(({ column }) => column.noise))), paint),
    notices.map((notice) => paint(notice, 'yellow')),
    [paint('Cases', 'bold'), ...grid(tallies, paint)],
    ...devices.map((device, index) =>
      device.baseline || measured.length === 0
        ? []
        : [
            `${paint(device.name, 'bold')} against ${paint(baseline ?? '')}`,
            ...groupLines(measured, index, paint),
            ...(unlisted ? [paint(`  and ${unlisted}, above`, 'dim')] : []),
          ],
    ),
    ...historyViews(historiesOf(whole)).map((history) => historyLines(history, paint)),
  ]);
}
