// How a case's samples and time are shared among its rounds.

import type { SamplingPlan } from '../../core/protocol/messages.js';
import type { Iterations } from '../plan/bind/settings.js';

/** With fewer, the spread between rounds is too poorly known for a useful interval. */
export const DEFAULT_ROUNDS = 5;

/** Each round needs a sample. */
export function roundsFor({ max }: Iterations, wanted: number): number {
  return Math.min(wanted, max);
}

/** `round` counts from 0. The shares of a count add up to it. */
export function planRound(
  { min, max, time, precision }: Iterations,
  round: number,
  rounds: number,
): SamplingPlan {
  const share = (total: number): number => Math.max(1, Math.floor((total + rounds - 1 - round) / rounds));
  return { min: share(min), max: share(max), time: time / rounds, precision };
}
