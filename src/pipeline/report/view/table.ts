import { counted, decimalPads } from '../text/units.js';
import type { Cell, Row, Style, Table } from './model.js';

export interface Field<T> {
  title: string;
  /** Whether it holds words, as opposed to figures. */
  words?: boolean;
  cell: (item: T) => Cell | string | undefined;
  style?: (item: T) => Style | undefined;
}

/** A field with nothing in it is left out. */
export function tabulate<T>(items: T[], fields: Field<T>[], rest: (item: T) => Omit<Row, 'cells'>): Table {
  const filled = fields
    .map(({ title, words, cell, style }) => {
      const cells = items.map((item): Cell => {
        const content = cell(item) ?? '';
        const plain =
          typeof content === 'string' ? { text: content, words: words && content !== '' } : content;
        return style ? { ...plain, style: style(item) } : plain;
      });
      const pads = words ? [] : decimalPads(cells.map(({ text }) => text));
      for (const [index, each] of cells.entries()) if (pads[index]) each.pad = pads[index];
      return { title, numeric: !words, cells };
    })
    .filter(({ cells }) => cells.some(({ text }) => text));
  const rows = items.map((item, index) => ({
    ...rest(item),
    cells: filled.flatMap(({ cells }) => cells[index] ?? []),
  }));
  return {
    columns: filled.map(({ title, numeric }) => ({ title, numeric })),
    rows,
    caption: counted(rows.length, 'case'),
    sampled: rows.some(({ samples }) => samples),
  };
}

/** A table's first rows. `caption` stands for its own where it is whole. */
export function abridge(table: Table, most: number, caption = table.caption): Table {
  if (table.rows.length <= most) return { ...table, caption };
  const cut = `The first ${most} of ${counted(table.rows.length, 'row')}; the HTML report has all`;
  return { ...table, rows: table.rows.slice(0, most), caption: cut };
}
