// `bench compare` with suites: two of them, or one and its own past.

import type { Selection } from '../plan/plan.js';
import { InputError } from '../protocol/errors.js';
import type { Results } from '../stored/results.js';
import { loadSuites } from '../suite/load.js';
import { locateSuite } from '../suite/shipped.js';
import { measureBoth, type VersusOptions } from './measure.js';
import { OldSide, withoutCopy } from './old-side.js';
import { plansOf } from './plans.js';
import { copyRevision, withRevisionPaths } from './revision.js';

export interface Measured {
  base: Results;
  next: Results;
  /** What affects every case. */
  notes: string[];
}

export async function measureSuites(
  old: string,
  suite: string,
  options: VersusOptions & Selection,
): Promise<Measured> {
  const [base, next] = await measureBoth(plansOf(loadSuites([old]), loadSuites([suite]), options), options);
  return { base, next, notes: [] };
}

export async function measureAgainst(
  name: string,
  suite: string,
  options: VersusOptions & Selection,
): Promise<Measured> {
  const revision = await copyRevision(name, locateSuite(suite));
  try {
    const old = new OldSide(revision);
    const plans = plansOf(old.loaded, loadSuites([suite]), options);
    const [base, next] = await measureBoth(plans, options);
    // A program that is the same on both sides is built once, so the new side's messages may name the copy too.
    return { base: old.named(base), next: withoutCopy(revision, next), notes: old.notes(plans[0]) };
  } catch (error) {
    if (error instanceof InputError) error.message = withRevisionPaths(revision, error.message);
    throw error;
  } finally {
    revision.remove();
  }
}
