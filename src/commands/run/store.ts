// Writes a run's results and reports into its folder.

import { join } from 'node:path';
import type { Results } from '../../core/stored/results.js';
import { writeResults, writing } from '../../pipeline/results/folder.js';
import { kindOfFile } from '../../pipeline/results/own-files.js';

export interface StoreOptions {
  /** Called once the results are written, or have failed to be, so that the figures can be shown in either case. */
  onResults?: (results: Results) => void;
}

export interface StoredRun {
  results: Results;
  folder: string;
  /** The report to open. Absent where the user's own files have the names of both. */
  report?: string;
}

/** `hint` is for a failed write. */
export async function storeRun(
  results: Results,
  folder: string,
  { onResults }: StoreOptions = {},
  hint?: string,
): Promise<StoredRun> {
  try {
    writeResults(results, folder, hint);
  } finally {
    onResults?.(results);
  }
  const { writeRunReports } = await import('../../pipeline/report/write.js');
  writing(folder, () => writeRunReports(results, folder), hint);
  const [page, markdown] = [join(folder, 'report.html'), join(folder, 'report.md')];
  if (kindOfFile(page) === 'page') return { results, folder, report: page };
  return { results, folder, report: kindOfFile(markdown) === 'markdown' ? markdown : undefined };
}
