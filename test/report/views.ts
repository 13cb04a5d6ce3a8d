import type { Results } from '../../src/core/stored/results.js';
import { type LineupOptions, lineUp } from '../../src/pipeline/report/lineup/lineup.js';
import { reportView } from '../../src/pipeline/report/view/report.js';

export function viewOf(files: Results[], options: LineupOptions = {}) {
  return reportView(lineUp(files, options));
}
