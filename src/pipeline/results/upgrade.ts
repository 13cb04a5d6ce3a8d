// All that the code knows of files from other releases. Each reader of a stored file passes through here, so the
// rest works with today's form alone. Results and Slurm submissions have only gained optional fields so far.

import { InputError } from '../../core/protocol/errors.js';
import type { CaseFacts } from '../../core/stored/facts.js';
import type { JournalEntry, Validation } from '../../core/stored/journal.js';
import type { PlanHashes } from '../../core/stored/results.js';

export function refuseNewer(path: string, version: unknown, latest: number): void {
  if (typeof version === 'number' && version > latest)
    throw new InputError(`${path} is of version ${version}, from a newer release: upgrade opencl-bench`);
}

/** Release 0.1 kept a case's two facts inside its validation. */
export function upgradeEntry(entry: JournalEntry): JournalEntry {
  if (!('visited' in entry) || !entry.visited?.validation || entry.visited.facts) return entry;
  const { buildTime, firstLaunch, ...validation }: Validation & CaseFacts = entry.visited.validation;
  return { ...entry, visited: { ...entry.visited, validation, facts: { buildTime, firstLaunch } } };
}

/** An earlier release may not have recorded these hashes, so each counts only between files that have it. */
export const LATER_HASHES = [
  { name: 'deviceFiles', covers: 'a file that the device chooses' },
  { name: 'headers', covers: 'a header' },
] as const;

export function samePlan(a: PlanHashes, b: PlanHashes): boolean {
  return a.plan === b.plan && LATER_HASHES.every(({ name }) => !a[name] || !b[name] || a[name] === b[name]);
}
