// `bench compare` with suites: two of them, or one and its own past.

import { join } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { InputError } from '../../core/protocol/errors.js';
import type { Results } from '../../core/stored/results.js';
import { preparing } from '../../pipeline/execute/runner.js';
import type { Plan, Selection } from '../../pipeline/plan/plan.js';
import { claimFolder, requireRoom } from '../../pipeline/results/folder.js';
import { type Loaded, loadSuites } from '../../pipeline/suite/load.js';
import { locateSuite } from '../../pipeline/suite/shipped.js';
import { type HostOptions, withHosts } from '../hosts/backend.js';
import type { Watched } from '../run/changes.js';
import { storeRun } from '../run/store.js';
import { baselineResults, notesOn, runsPrograms, withoutCopy } from './baseline.js';
import { type Gate, isGated, type Judged, judge, type Sides } from './judge.js';
import { measureBoth, type PairOptions } from './measure.js';
import { plansOf } from './plans.js';
import { Revision } from './revision.js';

type Options = PairOptions & Selection & HostOptions & Watched & Gate;

export interface CompareRequest extends Options {
  /** Whether the baseline is a git revision of the suite, and not a suite of its own. */
  against?: boolean;
  /** A folder in which each side is stored as an ordinary run, in base/ and new/. */
  save?: string;
  /** Called before the sides are stored, so that the verdicts can be shown even where that fails. */
  onJudged?: (judged: Judged) => Promise<void>;
}

function plansAgainst(revision: Revision, suite: string, options: Options): [Plan, Plan] {
  const today = loadSuites([suite], undefined, options.changes?.look);
  revision.expect(today.files);
  const baseline = loadSuites([revision.suite], revision);
  const plans = plansOf(baseline, today, options, () => revision.expect(today.files));
  if (options.allowPrograms && runsPrograms(plans[0])) revision.provideAll();
  return plans;
}

/** `edited` are the plans whose files the user may save. */
function measureOnHosts(plans: [Plan, Plan], edited: Plan[], options: Options): Promise<[Results, Results]> {
  return withHosts(options, async (backend) => {
    const narrow = await options.changes?.narrowing(edited, backend, isGated(options));
    return measureBoth(narrow ? [narrow(plans[0]), narrow(plans[1])] : plans, { ...options, backend });
  });
}

export async function measureSuites(baseline: string, suite: string, options: Options): Promise<Sides> {
  const load = (path: string): Loaded => loadSuites([path], undefined, options.changes?.look);
  const plans = await preparing(options, () => plansOf(load(baseline), load(suite), options));
  const [base, next] = await measureOnHosts(plans, plans, options);
  return { base, next };
}

async function measureAgainst(name: string, suite: string, options: Options): Promise<Sides> {
  const revision = await Revision.open(name, locateSuite(suite));
  try {
    const plans = await preparing(options, () => plansAgainst(revision, suite, options));
    const [base, next] = await measureOnHosts(plans, [plans[1]], options);
    return {
      base: baselineResults(revision, base),
      // A program that is the same on both sides is built once, so the new side's messages may name the copy too.
      next: withoutCopy(revision, next),
      notes: notesOn(revision, plans[0]),
    };
  } catch (error) {
    // Ctrl-C ends git too. Its handler must run first, so that the command ends as interrupted.
    if (revision.failure) await yieldToEvents().then(yieldToEvents);
    if (error instanceof InputError) error.message = revision.respell(error.message);
    throw revision.failure ?? error;
  } finally {
    revision.remove();
  }
}

/** Measures a suite and its baseline, and judges them. */
export async function compareSuites(
  baseline: string,
  suite: string,
  request: CompareRequest,
): Promise<Judged> {
  const { against, save, force = false } = request;
  const folders = save === undefined ? [] : [join(save, 'base'), join(save, 'new')];
  const onStart = (inputs: string[]): void => {
    request.onStart?.(inputs);
    for (const folder of folders) {
      requireRoom(folder, 0);
      claimFolder(folder, force);
    }
  };
  const sides = await (against ? measureAgainst : measureSuites)(baseline, suite, { ...request, onStart });
  const judged = judge(sides, request);
  try {
    await request.onJudged?.(judged);
  } finally {
    for (const [side, folder] of folders.entries())
      await storeRun(side === 0 ? sides.base : sides.next, folder);
  }
  return judged;
}
