import type { Formula } from '../fills.js';
import type { Effects, StepBase } from './effects.js';
import type { Step } from './index.js';

export interface Turn {
  steps: Step[];
  /** Whether the loop ends after these steps. */
  condition: Formula;
}

/** A loop that ends by its data. Turns that are alike are one object. */
export interface Until extends StepBase {
  kind: 'until';
  /** What its count of turns is recorded under: its name, or else that of its first index. */
  label: string;
  turns: Turn[];
}

export function effects({ turns }: Until): Effects {
  const distinct = [...new Set(turns)];
  return {
    inputs: [...new Set(distinct.flatMap(({ condition }) => condition.reads))],
    writes: [],
    replaces: [],
    waits: '`until`',
    inner: { all: distinct.flatMap(({ steps }) => steps), certain: turns[0]?.steps ?? [] },
  };
}
