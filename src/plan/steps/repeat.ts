// A loop of steps becomes its turns, one after another.

import type { Step } from '../../protocol/steps/index.js';
import type { RepeatSpec } from '../../suite/steps/repeat.js';
import type { StepContext } from './context.js';
import { bindTurns } from './turns.js';

export function bind({ loops, steps }: RepeatSpec, context: StepContext): Step[] | undefined {
  return bindTurns(loops, context, (turn) => turn.bindSteps(steps, turn));
}
