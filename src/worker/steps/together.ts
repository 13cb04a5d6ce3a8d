// The lanes fork from the case's queue and join it again by events, so the host waits for nothing.

import { refuseRacingLanes } from '../../core/protocol/steps/accesses.js';
import type { Together } from '../../core/protocol/steps/together.js';
import { type Command, Queue } from '../opencl/queue.js';
import {
  type BuildContext,
  type CommandContext,
  enqueueInner,
  innerCommands,
  isTimedApart,
  type PreparedStep,
} from './context.js';

/** The further queues for lanes, by the session's queue that they fork from. They last as long as the session. */
const sideQueues = new WeakMap<Queue, Queue[]>();

/** The first lane has the case's own queue. */
function queuesFor(lanes: number, { session, queue }: CommandContext): Queue[] {
  const queues = sideQueues.get(queue) ?? [queue];
  sideQueues.set(queue, queues);
  while (queues.length < lanes) queues.push(Queue.create(session.context, queue === session.queues.device));
  return queues.slice(0, lanes);
}

export function prepare(written: Together, build: BuildContext): PreparedStep {
  const prepared = written.lanes.map((lane) => lane.map(build.prepare));
  const lanes = prepared.map((lane) => lane.map(({ step }) => step));
  refuseRacingLanes(lanes, build.job.buffers, true);
  const longest = Math.max(...lanes.map(({ length }) => length));

  const command = (context: CommandContext): Command => {
    const queues = queuesFor(lanes.length, context);
    const others = queues.slice(1);
    const lists = queues.map((queue, lane) => innerCommands(prepared[lane] ?? [], { ...context, queue }));
    const together: Command = (event) => {
      for (const other of others) other.follow(context.queue);
      try {
        // The lanes' commands are interleaved, so that a long lane does not keep the others from starting.
        for (let place = 0; place < longest; place++) {
          for (const [lane, list] of lists.entries()) {
            if (place >= list.length) continue;
            enqueueInner(list, place, event);
            queues[lane]?.flush();
          }
        }
      } finally {
        for (const other of others) context.queue.follow(other);
      }
    };
    together.wantsEvent = lists.flat().some(isTimedApart);
    return together;
  };
  return { step: { ...written, lanes }, command };
}
