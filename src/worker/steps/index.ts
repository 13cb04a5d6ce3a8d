import type { OfKind } from '../../protocol/kinds.js';
import type { Step } from '../../protocol/steps/index.js';
import * as allocate from './allocate.js';
import type { BuildContext, PreparedStep } from './context.js';
import * as copy from './copy.js';
import * as fill from './fill.js';
import * as launch from './launch.js';

interface StepKind<S> {
  /** Does all that needs no buffers. It may skip or fail the case. */
  prepare(step: S, context: BuildContext): PreparedStep;
}

const KINDS: { [K in Step['kind']]: StepKind<OfKind<Step, K>> } = { launch, copy, fill, allocate };

export function prepareStep(step: Step, context: BuildContext): PreparedStep {
  const kind: StepKind<Step> = KINDS[step.kind];
  return kind.prepare(step, context);
}
