// Runs one check over a view of a case's buffers.

import type { Coverage } from '../../expression/checks/coverage.js';
import { type CompiledPass, compilePass, type PassOptions } from '../../expression/checks/pass.js';
import { type Verification, verify } from '../../expression/checks/verify.js';
import { SuiteError } from '../../protocol/diagnostic.js';
import type { CheckPlan } from '../../protocol/job.js';
import { keyOf, pointSampler } from '../fills/random-data.js';
import { BufferScope, type View } from '../memory/buffer-scope.js';
import type { OpenCase } from '../open-case.js';
import { plainView } from './views.js';

function withPass<T>(
  { job, session, request }: OpenCase,
  check: CheckPlan,
  view: View,
  options: Omit<PassOptions, 'sampler'>,
  use: (pass: CompiledPass) => T,
): T {
  const buffers = new BufferScope(job, session.facts, view);
  const sampler = pointSampler(keyOf(request.seed, check.condition.text));
  try {
    return use(compilePass(check, buffers.scope, { ...options, sampler }));
  } finally {
    buffers.release();
  }
}

export interface CheckOptions {
  /** Where to mark what the check reads, by buffer. */
  coverage?: Map<string, Coverage>;
  /** The share of its rows to visit, from the first on. Default: all. */
  share?: number;
}

export function runCheck(
  open: OpenCase,
  check: CheckPlan,
  { coverage, share = 1 }: CheckOptions = {},
): Verification {
  const plain = plainView(open);
  const view: View = (buffer) => ({
    ...plain(buffer),
    coverage: buffer.old ? undefined : coverage?.get(buffer.name),
  });
  const references = [...open.usage.reference.writes];
  return verify(check, (onMiss) =>
    withPass(open, check, view, { onMiss, references }, (pass) => pass.run(0, Math.ceil(pass.rows * share))),
  );
}

/** Whether a check holds for contents that the run did not leave. It ends at the first false point, so it is quick. */
export function wouldHold(open: OpenCase, check: CheckPlan, view: View): boolean {
  try {
    return withPass(
      open,
      check,
      view,
      { onMiss: 'stop', stopAtFailure: true },
      (pass) => (pass.run()?.points ?? 0) > 0,
    );
  } catch (error) {
    // Such contents may take an index out of range, which no result passes with.
    if (error instanceof SuiteError) return false;
    throw error;
  }
}
