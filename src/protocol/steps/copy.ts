import type { Effects, StepBase } from './effects.js';

export interface Copy extends StepBase {
  kind: 'copy';
  from: string;
  to: string;
  /** `host` where both ends are in the host's memory, and the driver has no part in it. */
  via: 'enqueue' | 'map' | 'host';
}

const UNSEEN = { enqueue: undefined, map: '`via: map`', host: 'a copy within host memory' };

export function effects({ from, to, via }: Copy): Effects {
  return { inputs: [from], writes: [to], replaces: [to], unseen: UNSEEN[via] };
}
