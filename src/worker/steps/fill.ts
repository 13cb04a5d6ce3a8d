import type { FillStep } from '../../core/protocol/steps/fill.js';
import { writerFor } from '../fills/index.js';
import { constantFillCommand } from '../memory/copy.js';
import { filler } from '../memory/paging.js';
import type { OnDevice } from '../memory/storage.js';
import type { Command } from '../opencl/queue.js';
import type { CommandContext, PreparedStep } from './context.js';

export function prepare(step: FillStep): PreparedStep {
  const command = (context: CommandContext): Command => {
    const { queue, memory } = context;
    const target = memory.get(step.buffer);
    const { storage, plan } = target;
    if (typeof step.with !== 'object')
      return constantFillCommand(queue, storage as OnDevice, plan, step.with);
    const { pages, write } = filler(queue, storage, plan.type, writerFor(step.with, target, context));
    return () => {
      // Earlier commands may still be reading or writing the host's memory.
      queue.finish();
      write(0, pages);
    };
  };
  return { step, command };
}
