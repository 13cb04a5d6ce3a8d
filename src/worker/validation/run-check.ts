// Runs one check over a view of a case's buffers.

import { Coverage } from '../../core/expression/checks/coverage.js';
import {
  compilePass,
  compileVerification,
  joinPasses,
  missedNorm,
  type Pass,
  type PassOptions,
} from '../../core/expression/checks/pass.js';
import type { Scope } from '../../core/expression/scope.js';
import { SuiteError } from '../../core/protocol/diagnostic.js';
import { componentsOf } from '../../core/protocol/element.js';
import type { CheckPlan } from '../../core/protocol/job.js';
import { arrayOf, fullName } from '../../core/protocol/struct.js';
import type { HostContext } from '../fills/context.js';
import { keyOf, pointSampler } from '../fills/random-data.js';
import { BufferScope, type View } from '../memory/buffer-scope.js';
import { borrow, type Loan, lend } from '../memory/lending.js';
import type { OpenCase } from '../open-case.js';
import type { Queue } from '../opencl/queue.js';
import { inRanges, type Parts, spreadOver, warmingUp } from '../threads/parts.js';
import { plainView } from './views.js';

/** On other data, a check of more operations than this visits as many in stretches, but at least this share of its points. */
const OTHER_DATA = { cost: 2 ** 27, share: 1 / 8 };
/** A range that takes more operations than this to go over is no range of components, and is not searched for poison. */
const LONGEST_SEARCH = 2 ** 32;

type Options = Omit<PassOptions, 'sampler'>;

function setting(
  { job, session, request }: HostContext,
  check: CheckPlan,
  view: View,
): { scope: Scope; sampler: PassOptions['sampler'] } {
  const sampler = pointSampler(keyOf(request.seed, check.condition.text));
  return { scope: new BufferScope(job, session.facts, view).scope, sampler };
}

interface PassOrder extends Options {
  loan: Loan;
  check: CheckPlan;
  marks: Map<string, Pick<Coverage, 'length' | 'bits'>>;
}

function markedAs(buffer: Parameters<View>[0]): string {
  return buffer.old ? `old(${fullName(buffer)})` : fullName(buffer);
}

/** The rows of one pass of a check, for the threads that share it. */
export function partsOf({ loan, check, marks, ...options }: PassOrder, queue: Queue): Parts<Pass> {
  const context = borrow(loan, queue);
  const plain = plainView(context);
  const { scope, sampler } = setting(context, check, (buffer) => {
    const own = marks.get(markedAs(buffer));
    return { ...plain(buffer), coverage: own && new Coverage(own.length, own.bits) };
  });
  const { rows, cost, run } = compileVerification(check, scope, { ...options, sampler });
  if (options.atPoison && cost > LONGEST_SEARCH) return { count: 1, run: () => undefined };
  const parts = inRanges(rows, cost, warmingUp(rows, cost, run));
  return options.uneven ? spreadOver(parts, Math.max(OTHER_DATA.share, OTHER_DATA.cost / cost)) : parts;
}

/** Where to mark these reads, by a name such as `a`, `bodies.mass` or `old(a)`. */
export function coverageFor({ memory }: OpenCase, reads: CheckPlan['reads']): Map<string, Coverage> {
  const buffers = reads.flatMap(({ name, old, fields = [undefined] }) =>
    fields.map((field) => ({ name, old, field })),
  );
  return new Map(
    buffers.map((each) => [
      markedAs(each),
      new Coverage(componentsOf(arrayOf(memory.get(each.name).plan, each.field))),
    ]),
  );
}

/** Nothing where a search for poison cannot go over the check's range. */
export function runCheck(
  open: OpenCase,
  check: CheckPlan,
  { coverage, ...options }: Options & { coverage?: Map<string, Coverage> },
): Pass | undefined {
  const order = { ...options, check, marks: coverage ?? new Map() };
  try {
    return lend(open, check.reads, (loan) =>
      open.session.crew.share(partsOf, 'check', { ...order, loan })?.reduce(joinPasses),
    );
  } catch (error) {
    // The search works out indices whatever guards them, and so may divide by zero.
    if (options.atPoison && error instanceof SuiteError) return undefined;
    throw error;
  }
}

/**
 * Whether a check holds for contents that the run did not leave. It ends at the first false point, or after the rows
 * that take `budget` operations.
 */
export function wouldHold(
  open: OpenCase,
  check: CheckPlan,
  view: View,
  { budget = Infinity, ...options }: Options & { allowances: boolean; budget?: number },
): boolean {
  try {
    const { scope, sampler } = setting(open, check, view);
    const { rows, cost, run } = compilePass(check, scope, { ...options, sampler, stops: true, wary: true });
    const pass = run(0, Math.ceil(rows * Math.min(1, budget / cost)));
    return pass !== undefined && pass.points > 0 && missedNorm(check, pass) === undefined;
  } catch (error) {
    // Such contents may take an index out of range, which no result passes with.
    if (error instanceof SuiteError) return false;
    throw error;
  }
}
