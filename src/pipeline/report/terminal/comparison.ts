import type { ComparisonView } from '../view/model.js';
import { abridge } from '../view/table.js';
import { joinParagraphs, painter, tableLines } from './grid.js';
import { minorFirst, problemLines } from './problems.js';

/** Rows of a section that calls for action, and of one that does not. */
const MOST_IMPORTANT_ROWS = 100;
const MOST_OTHER_ROWS = 30;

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
    minorFirst(view.problems.toReversed()).flatMap((problem) => problemLines(problem, paint)),
    [...view.notices.map((notice) => paint(notice, 'yellow')), lastLine(view, color)],
  ];
  return joinParagraphs(paragraphs);
}
