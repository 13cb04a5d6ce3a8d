import type { ComparisonView, Problem, Table } from '../view/model.js';
import { abridge } from '../view/table.js';
import { grid, joinParagraphs, type Paint, painter, type Style } from './grid.js';

/** Rows of a section that calls for action, and of one that does not. */
const MOST_IMPORTANT_ROWS = 100;
const MOST_OTHER_ROWS = 30;

const STYLES: Record<string, Style> = { failed: 'red', slower: 'red', faster: 'green', unclear: 'yellow' };

function tableLines({ columns, rows }: Table, paint: Paint): string[] {
  const cellsOf = (column: number): string[] =>
    rows.map(({ kind = '', cells }) =>
      paint(cells[column]?.text ?? '', column === 0 ? STYLES[kind] : undefined),
    );
  return grid(
    columns.map(({ title, numeric }, column) => ({ title, right: numeric, cells: cellsOf(column) })),
    paint,
  );
}

function problemLines({ kind, code, scope, message, remedy }: Problem, paint: Paint): string[] {
  return [
    `${paint(code, kind === 'failed' ? 'red' : 'yellow')} ${paint(`(${scope})`, 'dim')}`,
    ...message.split('\n').map((line) => `  ${line}`),
    ...(remedy ? [`  ${paint(`remedy: ${remedy}`, 'dim')}`] : []),
  ];
}

/** The outcome in one line, which ends with how many cases were judged. */
export function lastLine({ title, regressed, tally, judged }: ComparisonView, color: boolean): string {
  return `${painter(color)(title, regressed ? 'red' : 'bold')}: ${tally && `${tally}; `}${judged}`;
}

/** The most important section comes last, since that is what stays on the screen. */
export function renderComparisonTerminal(view: ComparisonView, color: boolean): string {
  const paint = painter(color);
  const paragraphs = [
    view.devices.map((device) => paint(device, 'bold')),
    ...view.sections.toReversed().map(({ title, important, table }) => {
      const shown = abridge(table, important ? MOST_IMPORTANT_ROWS : MOST_OTHER_ROWS);
      return [`${paint(title, 'bold')}  ${paint(shown.caption, 'dim')}`, ...tableLines(shown, paint)];
    }),
    view.problems.toReversed().flatMap((problem) => problemLines(problem, paint)),
    [...view.notices.map((notice) => paint(notice, 'yellow')), lastLine(view, color)],
  ];
  return joinParagraphs(paragraphs);
}
