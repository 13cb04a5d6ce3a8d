// Runs one check over a view of a case's buffers.

import type { OnMiss } from '../../expression/checks/comparisons.js';
import { Coverage } from '../../expression/checks/coverage.js';
import {
  type CompiledPass,
  compilePass,
  joinPasses,
  type Pass,
  type PassOptions,
} from '../../expression/checks/pass.js';
import { type Verification, verify } from '../../expression/checks/verify.js';
import type { Queue } from '../../opencl/queue.js';
import { SuiteError } from '../../protocol/diagnostic.js';
import type { CheckPlan } from '../../protocol/job.js';
import { fullName } from '../../protocol/struct.js';
import type { HostContext } from '../fills/context.js';
import { keyOf, pointSampler } from '../fills/random-data.js';
import { BufferScope, type View } from '../memory/buffer-scope.js';
import { borrow, type Loan, lend } from '../memory/lending.js';
import type { OpenCase } from '../open-case.js';
import { inRanges, type Parts } from '../threads/parts.js';
import { plainView } from './views.js';

function compileFor(
  { job, session, request }: HostContext,
  check: CheckPlan,
  view: View,
  options: Omit<PassOptions, 'sampler'>,
): CompiledPass {
  const sampler = pointSampler(keyOf(request.seed, check.condition.text));
  return compilePass(check, new BufferScope(job, session.facts, view).scope, { ...options, sampler });
}

interface PassOrder {
  loan: Loan;
  check: CheckPlan;
  onMiss: OnMiss;
  references: string[];
  coverage: Map<string, Coverage['bits']>;
  share: number;
}

/** The rows of one pass of a check, for the threads that share it. */
export function partsOf({ loan, check, coverage, share, ...options }: PassOrder, queue: Queue): Parts<Pass> {
  const context = borrow(loan, queue);
  const plain = plainView(context);
  const view: View = (buffer) => {
    const bits = buffer.old ? undefined : coverage.get(fullName(buffer));
    return { ...plain(buffer), coverage: bits && new Coverage(bits) };
  };
  const { rows, cost, run } = compileFor(context, check, view, options);
  return inRanges(Math.ceil(rows * share), cost * share, run);
}

export interface CheckOptions {
  /** Where to mark what the check reads, by buffer. */
  coverage?: Map<string, Coverage>;
  /** The share of its rows to visit, from the first on. Default: all. */
  share?: number;
}

export function runCheck(open: OpenCase, check: CheckPlan, options: CheckOptions = {}): Verification {
  const coverage = new Map([...(options.coverage ?? [])].map(([name, { bits }]) => [name, bits]));
  const order = { check, coverage, share: options.share ?? 1, references: [...open.usage.reference.writes] };
  return lend(open, check.reads, (loan) =>
    verify(check, (onMiss) =>
      open.session.crew.share(partsOf, 'check', { ...order, loan, onMiss })?.reduce(joinPasses),
    ),
  );
}

/** Whether a check holds for contents that the run did not leave. It ends at the first false point, so it is quick. */
export function wouldHold(
  open: OpenCase,
  check: CheckPlan,
  view: View,
  recalled?: Pass['recalled'],
): boolean {
  try {
    return (
      (compileFor(open, check, view, { onMiss: 'stop', stopAtFailure: true, recalled }).run()?.points ?? 0) >
      0
    );
  } catch (error) {
    // Such contents may take an index out of range, which no result passes with.
    if (error instanceof SuiteError) return false;
    throw error;
  }
}
