import { measuredIn } from '../lineup/benchmarks.js';
import type { Lineup } from '../lineup/lineup.js';
import type { SummaryRow } from '../view/model.js';
import { overviewOf } from '../view/overview.js';
import { grid, joinParagraphs, type Paint, painter } from './grid.js';
import { doubtLines } from './problems.js';
import { renderTerminal } from './run.js';

function summaryLines({ title, quantity, cells }: SummaryRow, paint: Paint): string[] {
  const remarks = cells.map(({ parameters = '', marks = [], note, missing = '', failed }) =>
    [
      paint(parameters),
      paint(marks.join(' '), 'yellow'),
      paint(note ? `(${note})` : '', 'dim'),
      paint(missing, failed ? 'red' : 'dim'),
    ]
      .filter(Boolean)
      .join('  '),
  );
  const columns = [
    { cells: cells.map(({ device }) => paint(device.name)) },
    {
      right: true,
      cells: cells.map(({ figure = '', winner }) => paint(figure, winner ? 'green' : undefined)),
    },
    { cells: cells.map(({ margin = '' }) => paint(margin, 'dim')) },
    { right: true, cells: cells.map(({ ratio = '' }) => paint(ratio, 'bold')) },
    { cells: remarks },
  ];
  return [`${paint(title, 'bold')}  ${paint(quantity, 'dim')}`, ...grid(columns, paint)];
}

/** The tables of a single device; or, of several, each benchmark's best figures side by side. */
export function renderOverview(lineup: Lineup, color: boolean): string {
  if (!lineup.baseline) return lineup.files.map((file) => renderTerminal(file, { color })).join('\n');
  const paint = painter(color);
  const { notices, baseline, devices, summary } = overviewOf(lineup);
  const totals = [
    { cells: devices.map(({ name }) => paint(name)) },
    {
      right: true,
      cells: devices.map((device) => paint(device.baseline ? 'baseline' : (device.ratio ?? ''), 'bold')),
    },
    { cells: devices.map(({ standing = '' }) => paint(standing)) },
    { cells: devices.map(({ tally, failed }) => paint(tally, failed ? 'red' : 'dim')) },
  ];
  const heading = `${paint('Overall', 'bold')}  ${paint(`geometric mean of the ratios to ${baseline}`, 'dim')}`;
  const paragraphs = [
    ...summary.map((row) => summaryLines(row, paint)),
    doubtLines(
      lineup.benchmarks.flatMap(({ entries }) => measuredIn(entries)),
      paint,
    ),
    notices.map((notice) => paint(notice, 'yellow')),
    [heading, ...grid(totals, paint)],
  ];
  return joinParagraphs(paragraphs);
}
