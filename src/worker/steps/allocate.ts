import type { Allocate } from '../../core/protocol/steps/allocate.js';
import { fillBuffer } from '../fills/index.js';
import type { CommandContext, PreparedStep } from './context.js';

/** In a checked run the new memory is poisoned and guarded, which a timed run cannot afford. */
function reallocate(name: string, context: CommandContext): void {
  const { memory, guards, checked } = context;
  if (checked) guards.requireIntact(memory);
  const fresh = memory.reallocate(name, !checked);
  if (!checked) return;
  fillBuffer({ kind: 'poison' }, fresh, context);
  guards.write(fresh);
}

export function prepare(step: Allocate): PreparedStep {
  return {
    step,
    command: (context) => () => {
      for (const name of step.buffers) reallocate(name, context);
    },
  };
}
