// `bench merge`: shards to the folder of one run, or to one results file.

import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../core/protocol/errors.js';
import type { Results } from '../../core/stored/results.js';
import {
  claimFolder,
  newFolder,
  replaceFile,
  requireRoom,
  serializeResults,
  writing,
} from '../../pipeline/results/folder.js';
import { whileLocked } from '../../pipeline/results/lock.js';
import { mergeShards, partialDevices } from '../../pipeline/results/merge.js';
import { readResults } from '../../pipeline/results/read.js';
import type { RunRequest } from './request.js';
import { type StoredRun, storeRun } from './store.js';

/** An `out` that ends in `.json` gets the results alone. */
export async function mergeRuns(
  paths: string[],
  request: Pick<RunRequest, 'out' | 'force' | 'onProblem' | 'onResults'>,
): Promise<StoredRun | { results: Results; file: string }> {
  const { out, force = false } = request;
  const results = mergeShards(paths.map((origin) => ({ origin, results: readResults(origin) })));
  for (const warning of partialDevices(results)) request.onProblem?.(warning);
  if (out?.endsWith('.json')) {
    if (existsSync(out) && !force)
      throw new InputError(`${out} already exists\n  hint: choose another file, or replace it with --force`);
    requireRoom(dirname(out), 0);
    writing(out, () => replaceFile(out, serializeResults(results)));
    return { results, file: out };
  }
  const folder = out ?? newFolder('merged');
  requireRoom(folder, results.cases.length);
  return whileLocked(folder, () => {
    claimFolder(folder, force);
    return storeRun(results, folder, request);
  });
}
