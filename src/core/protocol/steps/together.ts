import type { Effects, StepBase } from './effects.js';
import type { Step } from './index.js';

/** Lanes of steps that run side by side, each on its own queue. No lane is empty. */
export interface Together extends StepBase {
  kind: 'together';
  lanes: Step[][];
}

export function effects({ lanes }: Together): Effects {
  const steps = lanes.flat();
  return { inputs: [], writes: [], replaces: [], inner: { all: steps, certain: steps } };
}
