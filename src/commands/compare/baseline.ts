// The baseline of `--against`: the suite as it was at a revision.

import { realpathSync } from 'node:fs';
import type { Results } from '../../core/stored/results.js';
import type { Plan } from '../../pipeline/plan/plan.js';
import { shown } from '../../pipeline/suite/files.js';
import { flatten } from '../../pipeline/suite/steps/index.js';
import type { Revision } from './revision.js';

/** Replaces the paths of the temporary copy in every message. */
export function withoutCopy(revision: Revision, results: Results): Results {
  const respelt = <T extends { message: string }>(said: T): T => ({
    ...said,
    message: revision.respell(said.message),
  });
  const cases = results.cases.map((each) =>
    each.status === 'ok' ? { ...each, warnings: each.warnings.map(respelt) } : respelt(each),
  );
  return { ...results, cases };
}

export function baselineResults(revision: Revision, results: Results): Results {
  const git = { commit: revision.commit, dirty: false };
  return { ...withoutCopy(revision, results), run: results.run && { ...results.run, git } };
}

export function runsPrograms({ spaces }: Plan): boolean {
  return spaces.some(({ benchmark: { setup, reference } }) =>
    flatten([...setup, ...reference]).some(({ kind }) => kind === 'program'),
  );
}

/** A note on the files that no revision has, if the baseline read any. */
export function notesOn(revision: Revision, { files }: Plan): string[] {
  const today = [...files.hashes.keys()]
    .map((path) => realpathSync(path))
    .filter((path) => !revision.holds(path));
  return today.length > 0
    ? [
        `Both sides read today's ${[...new Set(today)].map(shown).join(', ')}, which did not come from ${revision.name}.`,
      ]
    : [];
}
