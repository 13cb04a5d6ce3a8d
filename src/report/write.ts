import { join } from 'node:path';
import type { Results } from '../stored/results.js';
import { lineUp } from './lineup/lineup.js';
import { renderMarkdown } from './markdown.js';
import { save } from './save.js';
import { fill } from './templates.js';
import { reportView } from './view/report.js';

/** Writes report.html, and report.md with its charts, into a run's folder. */
export function writeRunReports(results: Results, folder: string): void {
  const view = reportView(lineUp([results], {}));
  save({ text: fill('report.html', view), files: {} }, join(folder, 'report.html'));
  save(renderMarkdown(view, 'report-'), join(folder, 'report.md'));
}
