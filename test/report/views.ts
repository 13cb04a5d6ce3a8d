import { type LineupOptions, lineUp } from '../../src/report/lineup/lineup.js';
import { reportView } from '../../src/report/view/report.js';
import type { Results } from '../../src/stored/results.js';

export function viewOf(files: Results[], options: LineupOptions = {}) {
  return reportView(lineUp(files, options));
}
