// The checked run of a case: its reference, one run, and the checks.

import { verify } from '../../expression/checks/verify.js';
import { usageOf } from '../../protocol/steps/index.js';
import type { CheckResult, Mismatch } from '../../stored/measurement.js';
import { CaseFailure } from '../case-failure.js';
import { keyOf, pointSampler } from '../fills/random-data.js';
import { BufferScope } from '../memory/buffer-scope.js';
import { storedContents } from '../memory/paging.js';
import type { OpenCase } from '../open-case.js';
import { nanosecondsSince } from '../timing/stopwatch.js';
import { dump } from './dump.js';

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

/** Makes the case invalid if its result is wrong. */
export function validate(open: OpenCase): CheckResult[] {
  const { job, request, memory, start, session, queue } = open;
  const reads = job.checks.flatMap((check) => check.reads);
  const { uses } = usageOf(job.run);
  const disturbed = [...usageOf(job.reference).writes].filter((name) => uses.has(name));
  // A kernel that overwrites its input must not pass by changing what is expected of it.
  const { writes } = usageOf(job.reference, job.run, job.after);
  const inputs = new Set(
    reads
      .map(({ name }) => name)
      .filter((name) => memory.get(name).plan.access === 'read' && writes.has(name)),
  );
  start.remember([...disturbed, ...inputs, ...reads.filter(({ old }) => old).map(({ name }) => name)]);

  open.perform('reference');
  start.restore(disturbed);
  const began = performance.now();
  open.perform('run');
  open.facts.firstLaunch = nanosecondsSince(began);
  open.perform('after');
  open.requireGuardsIntact();
  start.restore(inputs);

  for (const name of request.dump ? new Set(reads.map((read) => read.name)) : []) {
    const { plan, storage } = memory.get(name);
    dump(request.dump as string, plan, storedContents(queue, storage, plan.type));
  }
  const checks = job.checks.map((check) => {
    const buffers = new BufferScope(job, session.facts, (buffer) => open.contents(buffer));
    try {
      return verify(check, buffers.scope, pointSampler(keyOf(request.seed, check.condition.text)));
    } finally {
      buffers.release();
    }
  });
  const failed = checks.filter(({ failures }) => failures > 0);
  if (failed.length > 0)
    throw new CaseFailure({ status: 'invalid', message: failed.map(describeFailure).join('\n'), checks });
  return checks;
}
