// Where the time of a run goes. An event on every step costs time of its own, so these runs are no samples.

import { type Job, onHost } from '../../core/protocol/job.js';
import { allSteps, effects, type Step } from '../../core/protocol/steps/index.js';
import type { Timeline } from '../../core/stored/facts.js';
import type { OpenCase } from '../open-case.js';
import { hasCode } from '../opencl/errors.js';
import { EventSlot, type Span } from '../opencl/event.js';
import { beforeEachRun } from '../timing/measure.js';
import { nanosecondsSince } from '../timing/stopwatch.js';

/** At least one run, and no more after this many nanoseconds. */
const RUNS = { most: 9, time: 0.2e9 };

interface Trace {
  spans: Span[];
  total: number;
}

function byEvents(open: OpenCase): () => Trace {
  const queue = open.session.queues.device;
  const commands = open.timedCommands(queue);
  return () => {
    const event = new EventSlot(true);
    try {
      const start = performance.now();
      for (const [at, command] of commands.entries()) command(event.part(undefined, open.job.run[at]));
      queue.finish();
      const total = open.job.timer === 'host' ? nanosecondsSince(start) : event.until(event);
      return { total, spans: event.spans() };
    } finally {
      event.release();
    }
  };
}

function byHostClock(open: OpenCase): () => Trace {
  const commands = open.timedCommands();
  return () => {
    const origin = performance.now();
    const spans = commands.map((command, at) => {
      const start = nanosecondsSince(origin);
      open.queue.perform(command);
      return { owner: open.job.run[at], start, end: nanosecondsSince(origin) };
    });
    return { spans, total: nanosecondsSince(origin) };
  };
}

function identify(step: Step, job: Job): Pick<Timeline['steps'][number], 'name' | 'kernel' | 'transfer'> {
  const { inputs, writes, launches } = effects(step);
  const kernel = launches?.[0]?.kernel;
  const buffers = [inputs.join(', '), writes.join(', ')].filter(Boolean).join(' → ');
  const used = job.buffers.filter(({ name }) => inputs.includes(name) || writes.includes(name));
  const transfer = (!kernel && used.some(({ memory }) => onHost(memory))) || undefined;
  return { name: step.name ?? kernel ?? `${step.kind} ${buffers}`.trim(), kernel, transfer };
}

/** The time in which at least one of the spans was running. */
function busyTime(spans: Span[]): number {
  let [busy, reached] = [0, -Infinity];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    busy += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return busy;
}

/** Nothing for a run of one step. `events` says whether event times can be believed. */
export function traceRun(open: OpenCase, resets: string[], events: boolean): Timeline | undefined {
  const steps = allSteps(open.job.run);
  if (open.job.run.length < 2 && steps.length < 2) return undefined;
  const seen = events && !steps.some((step) => effects(step).unseen);
  const [prepare, trace] = [beforeEachRun(open, resets), (seen ? byEvents : byHostClock)(open)];
  const [traces, start] = [[] as Trace[], performance.now()];
  try {
    do {
      prepare();
      open.queue.finish();
      traces.push(trace());
    } while (traces.length < RUNS.most && nanosecondsSince(start) < RUNS.time);
  } catch (error) {
    if (seen && hasCode(error, 'CL_PROFILING_INFO_NOT_AVAILABLE')) return traceRun(open, resets, false);
    throw error;
  }

  // The parts of one run add up, as medians would not. The fastest has the fewest gaps that other programs caused.
  const { spans, total } = traces.reduce((a, b) => (b.total < a.total ? b : a));
  if (total <= 0) return undefined;
  const parts = new Map<string, Timeline['steps'][number]>();
  for (const { owner, start, end } of spans) {
    const identity = identify(owner as Step, open.job);
    const part = parts.get(JSON.stringify(identity)) ?? { ...identity, count: 0, time: 0, share: 0 };
    const time = part.time + end - start;
    parts.set(JSON.stringify(identity), { ...part, count: part.count + 1, time, share: time / total });
  }
  const idle = Math.max(0, total - busyTime(spans));
  return { steps: [...parts.values()], gaps: seen ? { time: idle, share: idle / total } : undefined };
}
