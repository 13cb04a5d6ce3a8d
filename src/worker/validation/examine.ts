// Makes the checks on what a run has left. In a sweep most cases leave the same bits as an earlier one, and
// then that case's examination serves.

import { joinPasses, type Pass, resultOf } from '../../core/expression/checks/pass.js';
import type { CheckPlan } from '../../core/protocol/job.js';
import type { CheckedRun, Doubts, Examination } from '../findings.js';
import { intermediatesOf, meaningOfCheck } from '../inspection/problem.js';
import type { OpenCase } from '../open-case.js';
import { namesRead } from '../stages.js';
import { coverageFor, runCheck } from './run-check.js';
import { unseenParts } from './unseen.js';
import { keptAs } from './views.js';
import { weakCheck } from './weak-checks.js';

/** Equal where the checks are the same, and all that they read is the same now and was the same at the start. */
function keyOf(open: OpenCase, changed: Set<string>, uneven: boolean): string {
  const { job, checksums, start, request, usage } = open;
  const read = namesRead(open);
  checksums.measure(read);
  const roles = [usage.run.writes, usage.reference.writes, usage.after.writes, changed].map((names) =>
    read.filter((name) => names.has(name)),
  );
  const contents = read.map((name) => [checksums.of(name).hash, start.checksumOf(name).hash]);
  const checks = job.checks.map((check) => meaningOfCheck(check, job));
  return JSON.stringify([checks, request.seed, uneven, roles, contents]);
}

/** What the checks prove also depends on buffers that they do not read. */
function circumstancesOf(open: OpenCase, { changed, references }: CheckedRun): string {
  const { usage, start, checksums, memory, job } = open;
  const used = [...usage.run.uses].map((name) => [
    memory.get(name).plan,
    start.checksumOf(name).hash,
    checksums.of(name).hash,
  ]);
  const roles = [changed, references, usage.run.writes, usage.after.uses, intermediatesOf(job)];
  const launches = [usage.run, usage.after].map((stage) => stage.launches.length > 0);
  return JSON.stringify([used, roles.map((names) => [...names]), launches, job.work], (_, value) =>
    typeof value === 'bigint' ? `${value}` : value,
  );
}

/** Lets `work` read the small buffers that were read for their checksums, and keep what it derives. */
function whileUnchanged<T>(open: OpenCase, work: () => T): T {
  open.derived = new Map();
  for (const name of namesRead(open)) {
    const components = open.checksums.componentsOf(name);
    if (components) open.derived.set(keptAs({ name, old: false }), components);
  }
  try {
    return work();
  } finally {
    open.derived = undefined;
  }
}

function examineAnew(open: OpenCase, changed: Set<string>, uneven: boolean): Examination {
  const { job } = open;
  const outputs = [...changed, ...open.usage.after.writes];
  const reads = job.checks
    .flatMap((check) => check.reads)
    .filter(({ name, old }) => !old && changed.has(name));
  const coverage = coverageFor(open, uneven ? [] : reads);
  const sampled = job.checks.map((check) => runCheck(open, check, { outputs, uneven, coverage }) as Pass);
  const shares = Object.fromEntries([...coverage].map(([name, bits]) => [name, bits.count() / bits.length]));
  let points = 0;
  // A sample may miss a row that was never written. Poison shows without any expected value, so all of the range is searched.
  const passes = sampled.map((pass, place) => {
    const check = job.checks[place] as CheckPlan;
    const seeks = check.sample !== undefined && pass.failures === 0 && !uneven;
    const found = seeks ? runCheck(open, check, { outputs, coverage, atPoison: true }) : undefined;
    points = Math.max(points, (found ?? pass).points);
    if (seeks && !found) for (const bits of coverage.values()) bits.markRun(0, 1, bits.length);
    return found?.failures ? joinPasses(pass, { ...found, points: found.failures }) : pass;
  });
  const ranges = new Map(
    [...coverage].map(([name, bits]) =>
      shares[name] === 1
        ? [name, { covered: bits.length, gap: 0 }]
        : [name, { covered: bits.count(), gap: bits.longestGap() }],
    ),
  );
  const checks = passes.map((pass, place) => resultOf(job.checks[place] as CheckPlan, pass));
  return { checks, passes, shares, ranges, points, doubts: new Map() };
}

/** `changed` is the buffers that `run` and `after` changed. */
export function examine(open: OpenCase, changed: Set<string>, uneven = false): Examination {
  const { examinations } = open.session;
  const key = keyOf(open, changed, uneven);
  return (
    examinations.get(key) ??
    examinations.set(
      key,
      whileUnchanged(open, () => examineAnew(open, changed, uneven)),
    )
  );
}

/** For checks that hold: whether they could have failed, and what they do not see. */
export function doubtsAbout(open: OpenCase, examination: Examination, run: CheckedRun): Doubts {
  const circumstances = circumstancesOf(open, run);
  const found =
    examination.doubts.get(circumstances) ??
    whileUnchanged(open, () => {
      const weak = weakCheck({ ...run, open, passes: examination.passes });
      return weak ? { doubts: [weak] } : unseenParts(open, examination, run.changed);
    });
  examination.doubts.set(circumstances, found);
  return found;
}
