import { decimalPads } from '../text/units.js';
import type { GroupView, Style, SummaryCell } from '../view/model.js';
import { type GridColumn, grid, type Paint } from './grid.js';
import { marks } from './problems.js';

/** The figure with its decimal points in line, and its ±. */
export function figureColumns(
  cells: SummaryCell[],
  paint: Paint,
  styleOf: (cell: SummaryCell) => Style | undefined,
): GridColumn[] {
  // Times that are each in a unit of their own gain nothing from it.
  const times = cells.every(({ unit = 's' }) => /^[nµm]?s$/.test(unit));
  const pads = times ? [] : decimalPads(cells.map(({ amount = '' }) => amount));
  const widest = cells.reduce((most, { unit = '' }) => Math.max(most, unit.length), 0);
  const figure = (cell: SummaryCell, row: number): string =>
    cell.amount
      ? `${paint(cell.amount, styleOf(cell))}${' '.repeat(pads[row]?.length ?? 0)} ${paint(cell.unit?.padEnd(widest) ?? '')}`
      : '';
  return [
    { right: true, cells: cells.map(figure) },
    { cells: cells.map(({ uncertainty = '', wide }) => paint(uncertainty, wide ? 'yellow' : 'dim')) },
  ];
}

/** What follows a figure. `missing` tells of the cases that have none. */
export function afterFigure(cell: SummaryCell, paint: Paint, missing = ''): string {
  const { parameters = '', gain = '', reasons = [], size, note, failed } = cell;
  return [
    paint(parameters),
    paint(gain),
    paint(size ? `with ${size}` : ''),
    marks(reasons, paint),
    paint(note ? `(${note})` : '', 'dim'),
    paint(missing, failed ? 'red' : 'dim'),
  ]
    .filter(Boolean)
    .join('  ');
}

/** One line for each benchmark of the only device: its best figure, and the parameters that gave it. */
export function peakLines(groups: GroupView[], paint: Paint): string[] {
  const rows = groups.flatMap((group) =>
    group.rows.flatMap(({ title, cells }, place) =>
      cells.map((cell) => ({
        title,
        cell,
        heading: place === 0 && groups.length > 1 ? group.title : '',
      })),
    ),
  );
  const cells = rows.map(({ cell }) => cell);
  const missing = ({ amount, failed, missing }: SummaryCell): string | undefined => {
    if (!amount) return missing;
    return failed ? `(${missing})` : '';
  };
  return grid(
    [
      { cells: rows.map(({ heading }) => paint(heading, 'dim')) },
      { cells: rows.map(({ title }) => paint(title)) },
      ...figureColumns(cells, paint, ({ untrusted }) => (untrusted ? 'dim' : 'bold')),
      { cells: cells.map((cell) => afterFigure(cell, paint, missing(cell))) },
    ],
    paint,
  );
}
