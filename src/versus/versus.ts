// `bench compare` with suites: two of them, or one and its own past.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Plan, Selection } from '../plan/plan.js';
import { InputError } from '../protocol/errors.js';
import type { Results } from '../stored/results.js';
import { loadSuites } from '../suite/load.js';
import { locateSuite } from '../suite/shipped.js';
import { measureBoth, type VersusOptions } from './measure.js';
import { notesOn, oldResults, runsPrograms, withoutCopy } from './old-side.js';
import { plansOf } from './plans.js';
import { Revision } from './revision.js';

export interface Measured {
  base: Results;
  next: Results;
  /** What affects every case. */
  notes: string[];
}

interface Options extends VersusOptions, Selection {
  /** Performs the reading of the suites, which never returns to the event loop, so that a signal can end it. */
  interruptibly?: <T>(read: () => T) => T;
}

function plansBy(read: () => [Plan, Plan], { interruptibly }: Options): [Plan, Plan] {
  return interruptibly ? interruptibly(read) : read();
}

function plansAgainst(revision: Revision, suite: string, options: Options): [Plan, Plan] {
  const today = loadSuites([suite]);
  revision.expect(today.files);
  const old = loadSuites([revision.suite], revision);
  const plans = plansOf(old, today, options, () => revision.expect(today.files));
  if (options.allowPrograms && runsPrograms(plans[0])) revision.provideAll();
  return plans;
}

async function measure(plans: [Plan, Plan], options: VersusOptions): Promise<[Results, Results]> {
  const [base, next] = await measureBoth(plans, options);
  return [{ ...base, run: base.run && { ...base.run, headers: plans[0].headers } }, next];
}

export async function measureSuites(old: string, suite: string, options: Options): Promise<Measured> {
  const plans = plansBy(() => plansOf(loadSuites([old]), loadSuites([suite]), options), options);
  const [base, next] = await measure(plans, options);
  return { base, next, notes: [] };
}

export async function measureAgainst(name: string, suite: string, options: Options): Promise<Measured> {
  const revision = await Revision.open(name, locateSuite(suite));
  try {
    const plans = plansBy(() => plansAgainst(revision, suite, options), options);
    const [base, next] = await measure(plans, options);
    return {
      base: oldResults(revision, base),
      // A program that is the same on both sides is built once, so the new side's messages may name the copy too.
      next: withoutCopy(revision, next),
      notes: notesOn(revision, plans[0]),
    };
  } catch (error) {
    // Ctrl-C ends git too. Its handler must run first, so that the command ends as interrupted.
    if (revision.failure) await nextTurn().then(nextTurn);
    if (error instanceof InputError) error.message = revision.respell(error.message);
    throw revision.failure ?? error;
  } finally {
    revision.remove();
  }
}
