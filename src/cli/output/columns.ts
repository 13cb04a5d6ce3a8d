import { grid, painter } from '../../pipeline/report/terminal/grid.js';

/** Columns of text by their titles. The first is of names, and the others of numbers unless they are `left`. */
export function plainTable<T>(
  rows: T[],
  cells: Record<string, (row: T) => string>,
  left: string[] = [],
): string[] {
  const paint = painter(false);
  const columns = Object.entries(cells).map(([title, cell], at) => ({
    title,
    right: at > 0 && !left.includes(title),
    cells: rows.map((row) => paint(cell(row))),
  }));
  return grid(columns, paint);
}

export function shareOf(part: number, whole: number): string {
  return `${((100 * part) / whole).toFixed(1)}%`;
}
