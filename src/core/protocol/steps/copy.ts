import type { Area } from './area.js';
import type { Effects, StepBase } from './effects.js';

/** The two ends of a copy that is not of whole buffers. They have the same size. */
export interface Part {
  from: Area;
  to: Area;
}

export interface Copy extends StepBase {
  kind: 'copy';
  from: string;
  to: string;
  /** `host` where both ends are in the host's memory, and the driver has no part in it. */
  via: 'enqueue' | 'map' | 'host';
  part?: Part;
}

const UNSEEN = { enqueue: undefined, map: '`via: map`', host: 'a copy within host memory' };

export function effects({ from, to, via, part }: Copy): Effects {
  return {
    inputs: [from],
    writes: [to],
    replaces: part ? [] : [to],
    areas: part && { inputs: part.from, writes: part.to },
    unseen: UNSEEN[via],
  };
}
