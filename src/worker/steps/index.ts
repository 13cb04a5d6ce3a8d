import type { OfKind } from '../../core/protocol/kinds.js';
import type { Step } from '../../core/protocol/steps/index.js';
import * as allocate from './allocate.js';
import type { BuildContext, PreparedStep } from './context.js';
import * as copy from './copy.js';
import * as fill from './fill.js';
import * as launch from './launch.js';
import { once } from './once.js';
import * as program from './program.js';
import * as together from './together.js';
import * as until from './until.js';

interface StepKind<S> {
  /** Does all that needs no buffers. It may skip or fail the case. */
  prepare(step: S, context: BuildContext): PreparedStep;
}

const KINDS: { [K in Step['kind']]: StepKind<OfKind<Step, K>> } = {
  launch,
  copy,
  fill,
  allocate,
  until,
  together,
  program,
};

/** Prepares the steps of one job. A step that a loop repeats is prepared once. Each is added to `all`. */
export function stepPreparer(
  context: Omit<BuildContext, 'prepare'>,
  all: Map<Step, PreparedStep>,
): BuildContext['prepare'] {
  const prepare = once((step: Step): PreparedStep => {
    const kind: StepKind<Step> = KINDS[step.kind];
    const prepared = kind.prepare(step, { ...context, prepare });
    all.set(prepared.step, prepared);
    return prepared;
  });
  return prepare;
}
