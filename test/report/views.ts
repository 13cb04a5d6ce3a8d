import { type LineupOptions, lineUp } from '../../src/report/lineup.js';
import { reportView } from '../../src/report/view/report.js';
import type { Results } from '../../src/results/format.js';

export function viewOf(files: Results[], options: LineupOptions = {}) {
  return reportView(lineUp(files, options));
}
