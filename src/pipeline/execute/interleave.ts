// Times several cases interleaved, in slices of a few milliseconds, so that whatever disturbs the machine falls on all alike.
//
// A slice is an ordinary round, only short. Each cycle gives every case one slice, and their times pair up. A cycle in a
// random order is followed by its reverse. One worker takes all the slices, and hands each case the allocations of the
// last, so buffers of one name and size lie at the same address for all of them.

import { randomUUID } from 'node:crypto';
import type { SamplingPlan } from '../../core/protocol/messages.js';
import { LOOK_GROWTH, MOST_PAIRS } from '../../core/stats/pairs.js';
import { STATISTICS } from '../../core/stats/summary.js';
import type { Round, StopReason } from '../../core/stored/journal.js';
import { type Samples, usableTimes } from '../../core/stored/measurement.js';
import type { CaseResult } from '../../core/stored/results.js';
import { CaseRunner, type DeviceRun } from './case-runner.js';
import { Pace } from './pace.js';
import type { Task } from './task.js';

/** Fewer pairs say too little of their own spread to stop early on. */
const FIRST_LOOK = 11;
/** Cycles that are taken even when the time is up, unless the limit on samples comes first. */
const FEWEST_CYCLES = 6;
/** The round that validates. Its samples only show how long a run takes, and what runs leave behind. */
const OPENING: SamplingPlan = { min: 1, max: 64, time: 10e6, precision: 0 };
/** A device that is still speeding up does so for all the cases alike, so a short warm-up will do. */
const OPENING_WARMUP = { time: 10e6 };

export interface SliceRules {
  /** Nanoseconds, validation included. However long that takes, the cycles get half. */
  time: number;
  /** Of each case. */
  samples: { min: number; max: number };
  /** How many rounds each case's slices are stored as. */
  rounds: number;
  /** Whether more cycles would add nothing. `times` has each cycle's time for each of the tasks that still run. */
  isSettled(times: number[][], tasks: Task[]): boolean;
}

function shuffled<T>(items: T[]): T[] {
  return items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

const now = (): number => performance.now() * 1e6;

function slicesOf({ records }: CaseRunner): Round[] {
  return records.slice(1).map(({ round }) => round);
}

/** Nanoseconds that one sample takes on the host's clock. */
function sampleTimeOf({ job, records }: CaseRunner): number {
  return job.batch * STATISTICS.min(records.at(-1)?.round.samples.host ?? [0]);
}

/** Validates the cases. Putting a buffer back changes what is in the caches, so where one needs that, all get it. */
async function open(runners: CaseRunner[]): Promise<void> {
  for (const runner of runners) {
    runner.records = [];
    while (runner.records.length === 0 && runner.isRunning)
      await runner.takeRound(OPENING, { warmup: runner.job.warmup ?? OPENING_WARMUP });
  }
  const restored = runners.flatMap(({ leftovers, failure, records }) => {
    const changed =
      records[0]?.validation?.buffers?.filter((buffer) => buffer.changed || buffer.drifts) ?? [];
    return leftovers && !failure ? [...leftovers.buffers, ...changed.map(({ name }) => name)] : [];
  });
  for (const runner of runners.filter(({ leftovers }) => !leftovers)) {
    const { job } = runner.task;
    const buffers = job.buffers.map((plan) =>
      restored.includes(plan.name) ? { ...plan, reset: true } : plan,
    );
    runner.task = { ...runner.task, job: { ...job, buffers } };
  }
}

/** Gives why the cycles ended, or `restart` where a case must begin again. */
async function runCycles(
  runners: CaseRunner[],
  { samples, isSettled }: SliceRules,
  deadline: number,
  signal?: AbortSignal,
): Promise<StopReason | 'restart'> {
  let order = runners;
  let [taken, look] = [0, FIRST_LOOK];
  const pace = new Pace();
  /** Asked before a cycle, so that the last one can have its late check. */
  const reasonToEnd = (cycle: number, count: number): StopReason | undefined => {
    if (taken + count >= samples.max) return 'max';
    if (cycle % 2 === 0 || cycle + 1 < FEWEST_CYCLES || taken + count < samples.min) return undefined;
    if (cycle + 1 >= MOST_PAIRS) return 'max';
    if (now() >= deadline) return 'time';
    if (cycle < look) return undefined;
    look = cycle * LOOK_GROWTH;
    const running = runners.filter(({ failure }) => !failure);
    const times = running.map((runner) =>
      slicesOf(runner).map((slice) =>
        STATISTICS[runner.task.settings.statistic](usableTimes(slice.samples, runner.job.timer)),
      ),
    );
    const tasks = running.map(({ task }) => task);
    return order.length < 2 || times.flat().includes(0) || isSettled(times, tasks) ? 'precision' : undefined;
  };
  for (let cycle = 0; !signal?.aborted; cycle++) {
    order = (cycle % 2 === 0 ? shuffled(order) : order.toReversed()).filter(({ failure }) => !failure);
    if (order.length === 0) break;

    // However few or many samples a suite asks for, they must make a useful number of cycles.
    const wanted = Math.max(
      Math.min(pace.count, Math.floor(samples.max / (2 * FIRST_LOOK))),
      Math.ceil(samples.min / MOST_PAIRS),
    );
    const count = Math.min(wanted, samples.max - taken);
    const warmup = { runs: Pace.warms(order.map(sampleTimeOf)) ? 1 : 0 };
    const ending = reasonToEnd(cycle, count);
    const start = now();
    for (const runner of order) {
      const slice = await runner.takeRound(
        { min: count, max: count, time: 0, precision: 0 },
        { warmup, last: ending !== undefined },
      );
      if (!slice && !runner.failure) return signal?.aborted ? 'early' : 'restart';
    }
    if (ending) return ending;
    taken += count;
    pace.note(now() - start, count, order.map(sampleTimeOf));
  }
  return 'early';
}

/** Slices taken close together meet the same background load. So a case's own interval comes from a few rounds of many, as in any run. */
function asRounds(slices: Round[], wanted: number, stopped: StopReason): Round[] {
  const count = Math.min(wanted, slices.length);
  const edge = (round: number): number => Math.round((round * slices.length) / count);
  return Array.from({ length: count }, (_, round) => {
    const own = slices.slice(edge(round), edge(round + 1));
    const clock = (name: keyof Samples): number[] => own.flatMap(({ samples }) => samples[name]);
    return {
      ...own.at(-1),
      samples: { device: clock('device'), host: clock('host'), enqueue: clock('enqueue') },
      steps: (own[0]?.steps ?? []).map(([name], at) => [
        name,
        own.flatMap(({ steps }) => steps[at]?.[1] ?? []),
      ]),
      stopped,
    };
  });
}

/** A result for each task, unless an abort came first. A case that fails leaves the others to go on. */
export async function interleave(
  run: DeviceRun,
  tasks: Task[],
  rules: SliceRules,
): Promise<(CaseResult | undefined)[]> {
  const runners = tasks.map((task) => new CaseRunner(task, run));
  const { min, max } = rules.samples;
  const samples = { min, max: Math.max(min, Math.min(max, run.sampleLimit)) };
  let stopped: StopReason | 'restart' = 'restart';
  while (stopped === 'restart') {
    const began = now();
    await open(runners.filter(({ failure }) => !failure));
    const deadline = Math.max(began + rules.time, now() + rules.time / 2);
    stopped = await runCycles(runners, { ...rules, samples }, deadline, run.signal);
  }
  const id = randomUUID();
  return runners.map((runner) => {
    if (runner.failure || stopped === 'early') return runner.failure;
    const slices = slicesOf(runner);
    const rounds = asRounds(slices, rules.rounds, stopped);
    return {
      ...runner.figures(rounds.length, rounds),
      pairing: { id, turns: slices.map((slice) => slice.samples.host.length) },
    };
  });
}
