// Steps 2 and 3 of a case's life: the reference, one run, and the checks.

import { verify } from '../../expression/checks/verify.js';
import { buffersOf } from '../../protocol/job.js';
import type { CheckResult, Mismatch } from '../../stored/measurement.js';
import { CaseFailure } from '../case-failure.js';
import { keyOf, pointSampler } from '../fills/random-data.js';
import type { Buffers } from '../memory/buffers.js';
import type { Steps } from '../steps/index.js';
import { nanosecondsSince } from '../timing/stopwatch.js';
import { dump } from './dump.js';
import { changedBy } from './footprint.js';

function describeMismatch({ index, actual, expected }: Mismatch): string[] {
  const where = Object.entries(index)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
  const values = actual === undefined ? '' : `expected ${expected}, actual ${actual}`;
  return where || values ? [`  ${[where && `at ${where}`, values].filter(Boolean).join(': ')}`] : [];
}

function describeFailure({ check, points, failures, mismatches }: CheckResult): string {
  const summary = `\`${check.trim().replace(/\s+/g, ' ')}\` is false${points > 1 ? ` at ${failures} of ${points} points` : ''}`;
  return [summary, ...mismatches.flatMap(describeMismatch)].join('\n');
}

/** Throws a verdict for a wrong result. `firstLaunch` is the host time of the run. */
export function validate(
  steps: Steps,
  buffers: Buffers,
  dumpFolder?: string,
): { checks: CheckResult[]; firstLaunch: number } {
  const { job } = steps;
  const reads = job.checks.flatMap((check) => check.reads);
  const used = buffersOf(job.run);
  const disturbed = [...changedBy(job.reference)].filter((name) => used.has(name));
  // A kernel that overwrites its input must not pass by changing what is expected of it.
  const touched = changedBy([...job.reference, ...job.run, ...job.after]);
  const inputs = new Set(
    reads.map(({ name }) => name).filter((name) => buffers.plan(name).access === 'read' && touched.has(name)),
  );
  buffers.remember([...disturbed, ...inputs, ...reads.filter(({ old }) => old).map(({ name }) => name)]);

  steps.perform(job.reference, buffers);
  buffers.restore(disturbed);
  const start = performance.now();
  steps.perform(job.run, buffers);
  const firstLaunch = nanosecondsSince(start);
  steps.perform(job.after, buffers);
  buffers.refuseOverruns();
  buffers.restore(inputs);

  for (const name of dumpFolder ? new Set(reads.map((read) => read.name)) : []) {
    dump(dumpFolder as string, buffers.plan(name), buffers.contents({ name, old: false }));
  }
  const checks = job.checks.map((check) =>
    buffers.inspect((scope) => verify(check, scope, pointSampler(keyOf(job.seed, check.condition.text)))),
  );
  const failed = checks.filter(({ failures }) => failures > 0);
  if (failed.length > 0)
    throw new CaseFailure({ status: 'invalid', message: failed.map(describeFailure).join('\n'), checks });
  return { checks, firstLaunch };
}
