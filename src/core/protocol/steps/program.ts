import type { Effects, StepBase } from './effects.js';

/** A program of the user's, which turns some buffers into others by way of NumPy files. */
export interface ProgramStep extends StepBase {
  kind: 'program';
  /** The executable and its arguments, with the full paths of files beside the suite. */
  command: string[];
  /** Of those files. */
  hashes: string[];
  inputs: string[];
  outputs: string[];
  /** The text of `parameters.json`. */
  parameters: string;
}

export const PARAMETERS_FILE = 'parameters.json';

export function effects({ inputs, outputs }: ProgramStep): Effects {
  return { inputs, writes: outputs, replaces: outputs, unseen: '`program`' };
}
