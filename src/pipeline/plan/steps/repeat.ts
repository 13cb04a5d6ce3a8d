// A loop of steps becomes its iterations, one after another.

import type { Step } from '../../../core/protocol/steps/index.js';
import type { RepeatSpec } from '../../suite/steps/repeat.js';
import type { StepContext } from './context.js';
import { bindIterations } from './iterations.js';

export function bind({ loops, steps }: RepeatSpec, context: StepContext): Step[] | undefined {
  return bindIterations(loops, context, (iteration) => iteration.bindSteps(steps, iteration));
}
