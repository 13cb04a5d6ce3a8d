// `bench trace`: where a program's time goes.

import { sumSimple as sum } from 'simple-statistics';
import { temporaryFolder } from '../../core/protocol/temporary.js';
import { groupBy } from '../../pipeline/results/group-by.js';
import type { Entry } from '../preload/log.js';
import { type Ending, observe } from '../preload/observe.js';
import { readRecording, whatIsUnseen } from '../preload/recording.js';
import { claimTrace, writeTrace } from './perfetto.js';

/** Times are in nanoseconds. */
export interface Part {
  name: string;
  count: number;
  time: number;
  bytes?: number;
}

export interface Trace {
  ending: Ending;
  /** The program's whole time, in parts that add up to it. Builds count where the device is idle. */
  phases: Record<'busy' | 'driver' | 'gaps' | 'builds' | 'before' | 'after', number>;
  kernels: Part[];
  transfers: Part[];
  /** Between commands, by the two that they lie between. */
  gaps: Part[];
  builds: number;
  /** How many commands have no time, as when the program was killed. */
  untimed: number;
  /** How many brief launches have the time of an earlier one. */
  estimated: number;
  unseen?: string;
  /** Absent where there was nothing to write. */
  file?: string;
}

interface Span {
  name: string;
  start: number;
  end: number;
}

function partsOf(pieces: Omit<Part, 'count'>[]): Part[] {
  return groupBy(pieces, ({ name }) => name)
    .map((alike) => ({
      name: alike[0].name,
      count: alike.length,
      time: sum(alike.map(({ time }) => time)),
      bytes: sum(alike.map(({ bytes = 0 }) => bytes)) || undefined,
    }))
    .sort((a, b) => b.time - a.time);
}

/** The stretches between `start` and `end` that no span covers, each named for the spans around it. */
function gapsBetween(spans: Span[], start: number, end: number): Span[] {
  const gaps: Span[] = [];
  let reached = { name: '', end: start };
  for (const span of [...spans.toSorted((a, b) => a.start - b.start), { name: '', start: end, end }]) {
    if (span.start > reached.end)
      gaps.push({ name: `${reached.name} → ${span.name}`, start: reached.end, end: span.start });
    if (span.end >= reached.end) reached = span;
  }
  return gaps;
}

function summarize(
  log: Entry[],
  nameOf: (entry: Entry) => string,
  { began, ended }: Ending,
): Pick<Trace, 'phases' | 'gaps'> {
  const commands = log.flatMap((entry) =>
    entry.ran ? { name: nameOf(entry), start: entry.ran.start, end: entry.ran.start + entry.ran.time } : [],
  );
  const builds = log.flatMap(({ action, called, returned }) =>
    action === 'build' ? { name: 'build', start: called, end: returned } : [],
  );
  // Once a command's call has returned, it is the driver that keeps it from the device.
  const queued = log.flatMap((entry) =>
    entry.ran && entry.returned < entry.ran.start
      ? { name: nameOf(entry), start: entry.returned, end: entry.ran.start }
      : [],
  );
  const length = ({ start, end }: Span): number => end - start;
  const [idle, unbuilt, rest] = [commands, [...commands, ...builds], [...commands, ...builds, ...queued]].map(
    (spans) => gapsBetween(spans, began, ended),
  ) as [Span[], Span[], Span[]];
  const first = commands.reduce((least, { start }) => Math.min(least, start), ended);
  const last = commands.reduce((most, { end }) => Math.max(most, end), first);
  const within = (from: number, to: number): Span[] =>
    rest.filter(({ start, end }) => start >= from && end <= to);
  const phases = {
    before: sum(within(began, first).map(length)),
    builds: sum(idle.map(length)) - sum(unbuilt.map(length)),
    driver: sum(unbuilt.map(length)) - sum(rest.map(length)),
    busy: ended - began - sum(idle.map(length)),
    gaps: sum(within(first, last).map(length)),
    after: sum(within(last, ended).map(length)),
  };
  return { phases, gaps: partsOf(within(first, last).map((gap) => ({ name: gap.name, time: length(gap) }))) };
}

/** A launch that was passed over takes as long as its kernel's latest timed one, and starts as soon as it could. */
function estimatePassedOver(log: Entry[]): void {
  const [times, free] = [new Map<string | undefined, number>(), new Map<string, number>()];
  for (const entry of log) {
    const { kernel, process, owner, returned, passedOver } = entry;
    const queue = `${process} ${owner}`;
    if (passedOver)
      entry.ran = { start: Math.max(returned, free.get(queue) ?? 0), time: times.get(kernel) ?? 0 };
    if (!entry.ran) continue;
    times.set(kernel, entry.ran.time);
    free.set(queue, entry.ran.start + entry.ran.time);
  }
}

/** `file` gets the trace for Perfetto. */
export async function trace(command: string[], file: string): Promise<Trace> {
  claimTrace(file);
  const folder = temporaryFolder('bench-trace-');
  try {
    const ending = await observe(command, { mode: 'trace', recording: folder.path });
    const recording = readRecording(folder.path);
    const { log } = recording;
    estimatePassedOver(log);
    const labels = new Map(recording.kernels.map(({ id, label }) => [id.slice(16), label]));
    const nameOf = ({ kernel = '', action }: Entry): string => labels.get(kernel) ?? action;
    const commands = log.filter(({ action }) => action !== 'build' && action !== 'wait');
    const piece = (entry: Entry): Omit<Part, 'count'> => ({
      name: nameOf(entry),
      time: entry.ran?.time ?? 0,
      bytes: entry.amount,
    });
    if (log.length > 0) writeTrace(file, log, nameOf, ending.began);
    return {
      ending,
      ...summarize(log, nameOf, ending),
      kernels: partsOf(commands.filter(({ kernel }) => kernel).map(piece)),
      transfers: partsOf(commands.filter(({ kernel }) => !kernel).map(piece)),
      builds: log.filter(({ action }) => action === 'build').length,
      untimed: commands.filter(({ ran }) => !ran).length,
      estimated: log.filter(({ passedOver }) => passedOver).length,
      unseen: whatIsUnseen(recording),
      file: log.length > 0 ? file : undefined,
    };
  } finally {
    folder.remove();
  }
}
