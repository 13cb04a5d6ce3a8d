import stringWidth from 'string-width';
import { oneLine } from '../text/text.js';

const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39] } as const;

export type Style = keyof typeof CODES;

/** Makes text safe for a terminal, and styles it where colour is on. */
export type Paint = (text: string, style?: Style) => string;

export function painter(color: boolean): Paint {
  return (text, style) => {
    const safe = oneLine(text);
    return color && style && safe ? `\x1b[${CODES[style][0]}m${safe}\x1b[${CODES[style][1]}m` : safe;
  };
}

export interface GridColumn {
  title?: string;
  right?: boolean;
  /** One for each row, painted already. */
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

/** Paragraphs of lines, with a blank line between those that are not empty. */
export function joinParagraphs(paragraphs: string[][]): string {
  const texts = paragraphs.map((lines) => lines.join('\n')).filter(Boolean);
  return `${texts.join('\n\n')}\n`;
}
