import { styleText } from 'node:util';
import stringWidth from 'string-width';
import { oneLine } from '../text/text.js';
import type { Style, Table } from '../view/model.js';

/** Makes text safe for a terminal, and styles it where colour is on. */
export type Paint = (text: string, style?: Style) => string;

export function painter(color: boolean): Paint {
  return (text, style) => {
    const safe = oneLine(text);
    // The caller has decided on colour, and the text may not be going to standard output at all.
    return color && style && safe ? styleText(style, safe, { validateStream: false }) : safe;
  };
}

export interface GridColumn {
  title?: string;
  right?: boolean;
  /** One for each row, already styled. */
  cells: string[];
}

/** Aligned and indented lines. A column with nothing in it is left out. */
export function grid(columns: GridColumn[], paint: Paint): string[] {
  const titled = columns.some(({ title }) => title);
  const padded = columns
    .filter(({ cells }) => cells.some(Boolean))
    .map(({ title = '', right, cells }) => {
      const texts = titled ? [paint(title, 'dim'), ...cells] : cells;
      const widths = texts.map((text) => stringWidth(text));
      const widest = widths.reduce((a, b) => Math.max(a, b));
      return texts.map((text, row) => {
        const gap = ' '.repeat(widest - (widths[row] ?? 0));
        return right ? gap + text : text + gap;
      });
    });
  return (padded[0] ?? []).map((_, row) => `  ${padded.map((column) => column[row]).join('  ')}`.trimEnd());
}

/** A table as text, as the partials `table.html` and `table.md` lay it out for pages. */
export function tableLines({ columns, rows }: Table, paint: Paint): string[] {
  const cellsAt = (column: number): string[] =>
    rows
      .flatMap(({ cells }) => cells[column] ?? [])
      .map(({ text, style, pad = '' }) => paint(text, style) + ' '.repeat(pad.length));
  return grid(
    columns.map(({ title, numeric }, column) => ({ title, right: numeric, cells: cellsAt(column) })),
    paint,
  );
}

/** Paragraphs of lines, with a blank line between those that are not empty. */
export function joinParagraphs(paragraphs: string[][]): string {
  const texts = paragraphs.map((lines) => lines.join('\n')).filter(Boolean);
  return `${texts.join('\n\n')}\n`;
}
