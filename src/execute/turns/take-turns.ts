// Times several cases in turns of a few milliseconds, so that whatever disturbs the machine falls on all alike.
//
// Each lap gives every case one turn, and its times pair up. A lap in a random order is followed by its reverse.
// One worker takes all the turns, and hands each case the allocations of the last, so buffers of one name and
// size lie at the same address for all of them.

import { randomUUID } from 'node:crypto';
import { LOOK_GROWTH, MOST_PAIRS } from '../../stats/pairs.js';
import type { StopReason } from '../../stored/journal.js';
import type { CaseResult } from '../../stored/results.js';
import type { SchedulerSetup } from '../scheduler.js';
import type { Task } from '../task.js';
import { Contender } from './contender.js';
import { Pace } from './pace.js';

/** Fewer pairs say too little of their own spread to stop early on. */
const FIRST_LOOK = 11;
/** Laps that are taken even when the time is up, unless the limit on samples comes first. */
const FEWEST_LAPS = 6;

export interface TurnRules {
  /** Nanoseconds, validation included. However long that takes, the laps get half. */
  time: number;
  /** Of each case. */
  samples: { min: number; max: number };
  /** How many rounds each case's turns are stored as. */
  rounds: number;
  /** Whether more laps would add nothing. `times` has each lap's time for each of the tasks that still run. */
  isSettled(times: number[][], tasks: Task[]): boolean;
}

function shuffled<T>(items: T[]): T[] {
  return items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

const now = (): number => performance.now() * 1e6;

/** Gives why the laps ended, or `restart` where a case must begin again. */
async function runLaps(
  contenders: Contender[],
  { samples, isSettled }: TurnRules,
  deadline: number,
  signal?: AbortSignal,
): Promise<StopReason | 'restart'> {
  let order = contenders;
  let [taken, look] = [0, FIRST_LOOK];
  const pace = new Pace();
  /** Asked before a lap, so that the last one can have its late check. */
  const reasonToEnd = (lap: number, count: number): StopReason | undefined => {
    if (taken + count >= samples.max) return 'max';
    if (lap % 2 === 0 || lap + 1 < FEWEST_LAPS || taken + count < samples.min) return undefined;
    if (lap + 1 >= MOST_PAIRS) return 'max';
    if (now() >= deadline) return 'time';
    if (lap < look) return undefined;
    look = lap * LOOK_GROWTH;
    const running = contenders.filter(({ failure }) => !failure);
    const times = running.map((each) => each.times);
    const tasks = running.map(({ task }) => task);
    return order.length < 2 || times.flat().includes(0) || isSettled(times, tasks) ? 'precision' : undefined;
  };
  for (let lap = 0; !signal?.aborted; lap++) {
    order = (lap % 2 === 0 ? shuffled(order) : order.toReversed()).filter(({ failure }) => !failure);
    if (order.length === 0) break;

    // However few or many samples a suite asks for, they must make a useful number of laps.
    const wanted = Math.max(
      Math.min(pace.count, Math.floor(samples.max / (2 * FIRST_LOOK))),
      Math.ceil(samples.min / MOST_PAIRS),
    );
    const count = Math.min(wanted, samples.max - taken);
    const warm = Pace.warms(order.map(({ sampleTime }) => sampleTime));
    const ending = reasonToEnd(lap, count);
    const start = now();
    for (const each of order) {
      if (await each.takeTurn(count, warm, ending !== undefined)) continue;
      if (!each.failure) return signal?.aborted ? 'early' : 'restart';
    }
    if (ending) return ending;
    taken += count;
    pace.note(
      now() - start,
      count,
      order.map(({ sampleTime }) => sampleTime),
    );
  }
  return 'early';
}

/** A result for each task, unless an abort came first. A case that fails leaves the others to go on. */
export async function takeTurns(
  setup: SchedulerSetup,
  tasks: Task[],
  rules: TurnRules,
): Promise<(CaseResult | undefined)[]> {
  const contenders = tasks.map((task) => new Contender(task, setup));
  const { min, max } = rules.samples;
  const samples = { min, max: Math.max(min, Math.min(max, setup.sampleLimit)) };
  let stopped: StopReason | 'restart' = 'restart';
  while (stopped === 'restart') {
    const began = now();
    for (const each of contenders) if (!each.failure && !setup.signal?.aborted) await each.open();
    const restored = contenders.flatMap((each) => (each.failure ? [] : each.restored));
    for (const each of contenders) each.reset(restored);
    const deadline = Math.max(began + rules.time, now() + rules.time / 2);
    stopped = await runLaps(contenders, { ...rules, samples }, deadline, setup.signal);
  }
  const id = randomUUID();
  return contenders.map((each) => each.result(id, rules.rounds, stopped));
}
