import type { Effects, StepBase } from './effects.js';

export interface Allocate extends StepBase {
  kind: 'allocate';
  buffers: string[];
}

export function effects({ buffers }: Allocate): Effects {
  return { inputs: [], writes: buffers, replaces: buffers, unseen: '`allocate`' };
}
