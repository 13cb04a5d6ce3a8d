import type { Formula } from '../fills.js';
import type { Effects, StepBase } from './effects.js';
import type { Step } from './index.js';

export interface Iteration {
  steps: Step[];
  /** Whether the loop ends after these steps. */
  condition: Formula;
}

/** A loop that ends by its data. Iterations that are alike are one object. */
export interface Until extends StepBase {
  kind: 'until';
  /** What its count of iterations is recorded under: its name, or else that of its first index. */
  label: string;
  /** The key is part of the fingerprints that results store. */
  iterations: Iteration[];
}

export function effects({ iterations }: Until): Effects {
  const distinct = [...new Set(iterations)];
  return {
    inputs: [...new Set(distinct.flatMap(({ condition }) => condition.reads))],
    writes: [],
    replaces: [],
    waits: '`until`',
    inner: { all: distinct.flatMap(({ steps }) => steps), certain: iterations[0]?.steps ?? [] },
  };
}
