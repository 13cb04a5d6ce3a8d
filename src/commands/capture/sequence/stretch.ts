// Which stretch of a program's commands becomes the sequence.

import type { RecordedCommand, RecordedLaunch, Recording } from '../../preload/recording.js';
import { LeftOut } from '../left-out.js';
import type { CaptureOptions } from '../made.js';
import { describeFault } from '../status.js';

export interface Stretch {
  commands: RecordedCommand[];
  /** Of a turn: the launches of the next, or of the one before where there is no next. */
  neighbour: RecordedLaunch[];
  description: string;
  /** Why it is less than was asked for. */
  note?: string;
}

export function isLaunch(command: RecordedCommand): command is RecordedLaunch {
  return command.action === 'launch';
}

/** Cuts the commands wherever the program goes on after reading back. What follows its last read is no part. */
function partsOf(commands: RecordedCommand[]): RecordedCommand[][] {
  const ends = commands.flatMap(({ action }, at) =>
    action === 'download' && commands[at + 1]?.action !== 'download' ? at + 1 : [],
  );
  return ends.map((end, at) => commands.slice(ends[at - 1] ?? 0, end));
}

/** The shortest run of parts that comes again and again, for most of the launches. It gives its second turn, which finds what the first left, and a neighbour. */
function turnsOf(parts: RecordedCommand[][]): RecordedCommand[][] {
  const launches = parts.map((part) => part.filter(isLaunch));
  const keys = launches.map((own) => own.map(({ kernel, global }) => `${kernel} ${global}`).join());
  const countIn = (from: number, to: number): number => launches.slice(from, to).flat().length;
  for (let period = 1; 2 * period <= parts.length; period++) {
    for (
      let start = 0, end = period;
      start + 2 * period <= parts.length;
      start = end - period + 1, end = start + period
    ) {
      while (end < parts.length && keys[end] === keys[end - period]) end++;
      if (end - start >= 2 * period && 2 * countIn(start, end) > countIn(0, parts.length))
        return [1, end - start >= 3 * period ? 2 : 0].map((turn) =>
          parts.slice(start + turn * period, start + (turn + 1) * period).flat(),
        );
    }
  }
  return [];
}

export function stretchOf({ kept, log }: Recording, { launch, maxData }: CaptureOptions): Stretch {
  const broken = kept.findIndex(
    (each, at) => ('fault' in each && each.fault !== 'refused') || each.number !== at + 1,
  );
  const commands = (broken < 0 ? kept : kept.slice(0, broken)).filter((each) => 'action' in each);
  const parts = partsOf(commands);
  const [turn, neighbour = []] = launch ? [] : turnsOf(parts);
  const chosen = turn ?? parts.flat();
  const before = commands.slice(0, commands.indexOf(chosen[0] as RecordedCommand)).filter(isLaunch).length;
  const first = Number(launch?.[0] ?? 1) + before;
  const last = first + chosen.filter(isLaunch).length - 1;
  const all = log.filter(({ action }) => action === 'launch').length;
  const [fault, recorded] = [kept[broken], Number(launch?.[0] ?? 1) + commands.filter(isLaunch).length - 1];
  const wanted = typeof launch?.[1] === 'number' ? Math.min(all, launch[1]) : all;
  const cut =
    fault && 'fault' in fault
      ? describeFault(fault, maxData)
      : recorded < wanted && 'it is too long, or goes on in another process';
  const why = cut ? `the recording ends after launch ${recorded}, since ${cut}` : undefined;
  if (!chosen.some(isLaunch))
    throw new LeftOut(
      `${why ?? 'the program reads nothing back after these launches, so there is nothing to check'}\nhint: choose other launches with --launch FIRST,LAST`,
    );
  return {
    commands: chosen,
    neighbour: neighbour.filter(isLaunch),
    description: `Launches ${first} to ${last} of the program's ${all}${turn ? ', which are one turn of its repeating part' : ''}.`,
    note: turn ? undefined : why,
  };
}
