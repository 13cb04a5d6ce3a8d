// Takes one sample: a batch of runs, with one wait at the end.

import { NO_EVENT_TIME, type Timer } from '../../core/stored/measurement.js';
import { hasCode } from '../opencl/errors.js';
import type { EventSlot } from '../opencl/event.js';
import type { Command, Queue } from '../opencl/queue.js';

/** Nanoseconds per run. */
export interface Sample {
  device?: number;
  host: number;
  enqueue: number;
  /** By the name of a step. */
  steps: Map<string, number>;
}

export interface TimedRun {
  queue: Queue;
  commands: Command[];
  /** For each command, its step's name. */
  names: (string | undefined)[];
  batch: number;
}

export function nanosecondsSince(start: number, now: number = performance.now()): number {
  return Math.round((now - start) * 1e6);
}

function addTo(steps: Map<string, number>, name: string, time: number): void {
  steps.set(name, (steps.get(name) ?? 0) + time);
}

function timeOnHost(queue: Queue, batch: number, enqueue: () => void): Sample {
  const steps = new Map<string, number>();
  const start = performance.now();
  enqueue();
  const enqueued = performance.now();
  queue.finish();
  const end = performance.now();
  return {
    host: nanosecondsSince(start, end) / batch,
    enqueue: nanosecondsSince(start, enqueued) / batch,
    steps,
  };
}

/** Only the first and last commands of a batch, and those of named steps, pay for an event. */
function byEvents({ queue, commands, names, batch }: TimedRun): () => Sample {
  const total = commands.length * batch;
  const observed = Array.from({ length: total }, (_, at) => at).filter(
    (at) =>
      at === 0 || at === total - 1 || names[at % names.length] || commands[at % names.length]?.wantsEvent,
  );
  const events = Array.from<EventSlot | undefined>({ length: total });
  const enqueue = (): void => {
    for (let at = 0; at < total; at++) (commands[at % commands.length] as Command)(events[at]);
  };
  const readEvents = (sample: Sample): void => {
    sample.device = (events[0] as EventSlot).until(events[total - 1] as EventSlot) / batch;
    for (const at of observed) {
      const [name, event] = [names[at % names.length], events[at] as EventSlot];
      if (name) addTo(sample.steps, name, event.until(event) / batch);
      for (const [part, time] of event.namedTimes()) addTo(sample.steps, part, time / batch);
    }
  };
  return () => {
    for (const at of observed) events[at] = queue.newEvent();
    const sample = timeOnHost(queue, batch, enqueue);
    try {
      readEvents(sample);
    } catch (error) {
      // Some drivers time their kernels, but not every other command.
      if (!hasCode(error, 'CL_PROFILING_INFO_NOT_AVAILABLE')) throw error;
      for (const at of observed) events[at]?.requireSuccess();
      sample.device = NO_EVENT_TIME;
    }
    queue.releaseEvents();
    return sample;
  };
}

/** Without events, a step's time needs a wait before and after it. */
function byHostClock({ queue, commands, names, batch }: TimedRun): () => Sample {
  const enqueue = (): void => {
    for (let run = 0; run < batch; run++) for (const command of commands) command();
  };
  if (!names.some(Boolean)) return () => timeOnHost(queue, batch, enqueue);
  const stepwise = (steps: Map<string, number>): void => {
    let start = 0;
    for (const [at, command] of commands.entries()) {
      const name = names[at];
      if (name && name !== names[at - 1]) {
        if (at > 0 && !names[at - 1]) queue.finish();
        start = performance.now();
      }
      command();
      if (name && name !== names[at + 1]) {
        queue.finish();
        addTo(steps, name, nanosecondsSince(start));
      }
    }
  };
  return () => {
    const steps = new Map<string, number>();
    if (batch === 1) return { ...timeOnHost(queue, 1, () => stepwise(steps)), steps };
    // A batch has one wait, so its steps are timed in one more run after it.
    const sample = timeOnHost(queue, batch, enqueue);
    queue.perform(() => stepwise(steps));
    return { ...sample, steps };
  };
}

export function stopwatch(timer: Timer, run: TimedRun): () => Sample {
  return timer === 'device' ? byEvents(run) : byHostClock(run);
}
