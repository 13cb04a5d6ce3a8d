import type { Scalar } from '../expression.js';
import type { Formula } from '../fills.js';
import type { Effects, StepBase } from './effects.js';

export interface FillStep extends StepBase {
  kind: 'fill';
  buffer: string;
  /** A constant for a buffer on the device, and a formula for one in the host's memory. */
  with: Scalar | Formula;
}

export function effects({ buffer, with: value }: FillStep): Effects {
  const written = { writes: [buffer], replaces: [buffer] };
  return typeof value === 'object'
    ? { ...written, inputs: value.reads, unseen: 'a fill of host memory' }
    : { ...written, inputs: [] };
}
