import { shapeOf } from '../../core/protocol/job.js';
import { type Area, rowAt, rowsIn } from '../../core/protocol/steps/area.js';
import type { Copy } from '../../core/protocol/steps/copy.js';
import type { Allocation } from '../memory/allocations.js';
import { copyCommand, mappedCopyCommand } from '../memory/copy.js';
import { copyHost } from '../opencl/host-memory.js';
import { copyPart, type End, mapPart } from '../opencl/part-copy.js';
import type { Command, Queue } from '../opencl/queue.js';
import type { CommandContext, PreparedStep } from './context.js';

/** Within the device a buffer is reached through its `whole`, since PoCL 3 crashes in such copies of sub-buffers. */
function endOf({ storage, plan }: Allocation, area: Area, other: Allocation): End {
  if (storage.kind === 'image') return { ...storage, area, dimensions: shapeOf(plan).length };
  if (storage.kind === 'host' || (other.storage.kind === 'host' && !plan.view)) return { ...storage, area };
  return { kind: 'buffer', resource: storage.whole, area: { ...area, offset: storage.front + area.offset } };
}

function copyRowsOnHost(queue: Queue, from: End, to: End): Command {
  return () => {
    // Earlier commands may still be reading or writing the host's memory.
    queue.finish();
    const [source, target] = [mapPart(queue, from, 'read'), mapPart(queue, to, 'write')];
    for (let row = 0; row < rowsIn(from.area); row++) {
      const [into, outOf] = [rowAt(target.area, row), rowAt(source.area, row)];
      copyHost(target.pointer + BigInt(into), source.pointer + BigInt(outOf), from.area.size[0]);
    }
    source.unmap();
    target.unmap();
  };
}

export function prepare(step: Copy): PreparedStep {
  const { part, via } = step;
  const command = ({ queue, memory }: CommandContext): Command => {
    const [from, to] = [memory.get(step.from), memory.get(step.to)];
    if (!part) return (via === 'map' ? mappedCopyCommand : copyCommand)(queue, from.storage, to.storage);
    const copy = via === 'enqueue' ? copyPart : copyRowsOnHost;
    return copy(queue, endOf(from, part.from, to), endOf(to, part.to, from));
  };
  return { step, command };
}
