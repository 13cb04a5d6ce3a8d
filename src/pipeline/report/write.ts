import { join } from 'node:path';
import type { Results } from '../../core/stored/results.js';
import { type FileKind, isFreeFor } from '../results/own-files.js';
import { lineUp } from './lineup/lineup.js';
import { renderMarkdown } from './markdown.js';
import { fileInTheWay, save } from './save.js';
import { fill } from './templates.js';
import { reportView } from './view/report.js';

/** Writes report.html, and report.md with its charts, into a run's folder. A user's files of those names stay. */
export function writeRunReports(results: Results, folder: string): void {
  const view = reportView(lineUp([results], {}));
  const isFree = (kind: FileKind, path: string): boolean => {
    if (isFreeFor(kind, path)) return true;
    console.error(
      `warning: ${path} was edited or is not a run's own report, and is left as it is; \`bench report --out\` writes this run's under another name`,
    );
    return false;
  };
  const [page, markdown] = [join(folder, 'report.html'), join(folder, 'report.md')];
  if (isFree('page', page)) save({ text: fill('report.html', view), files: {} }, page);
  if (!isFree('markdown', markdown)) return;
  let rendered = renderMarkdown(view, 'report-');
  for (let attempt = 2; fileInTheWay(rendered, folder); attempt++)
    rendered = renderMarkdown(view, `report-${attempt}-`);
  save(rendered, markdown);
}
