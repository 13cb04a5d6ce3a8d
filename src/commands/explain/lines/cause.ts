import type { Advice } from '../../../core/stored/explanation.js';
import type { Cycles } from './model.js';

/** What a rule finds in the counts of one line. */
export interface Cause extends Pick<Advice, 'code' | 'finding' | 'remedy'> {
  /** What mending it would save. */
  waste: Cycles;
  /** Whether it slows a CPU too. */
  onCpu: boolean;
}

/** From this many times the least, an access is worth a finding. */
export const EXCESS = 1.9;

/** `8.0 times`, `32 times` */
export function times(ratio: number): string {
  return `${ratio < 9.95 ? ratio.toFixed(1) : Math.round(ratio)} times`;
}
