import type { Copy } from '../../protocol/steps/copy.js';
import { copyCommand, mappedCopyCommand } from '../memory/copy.js';
import type { PreparedStep } from './context.js';

export function prepare(step: Copy): PreparedStep {
  const copy = step.via === 'map' ? mappedCopyCommand : copyCommand;
  return {
    step,
    command: ({ queue, memory }) => copy(queue, memory.get(step.from).storage, memory.get(step.to).storage),
  };
}
