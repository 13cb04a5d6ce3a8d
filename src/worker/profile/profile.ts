// One more run from the starting contents, step by step, so that each kernel is profiled on the data that it meets.

import { join } from 'node:path';
import { product } from 'simple-statistics';
import { kernelKey, mainLaunches } from '../../core/protocol/job.js';
import type { Inspection } from '../../core/protocol/messages.js';
import { effects, performedSteps } from '../../core/protocol/steps/index.js';
import type { Launch } from '../../core/protocol/steps/launch.js';
import type { CaseFacts } from '../../core/stored/facts.js';
import type { KernelProfile } from '../../core/stored/profile.js';
import { checkAsLeft } from '../later-runs/recheck.js';
import type { OpenCase } from '../open-case.js';
import { rememberStart } from '../stages.js';
import { allHold } from '../validation/failures.js';
import { type Counted, countLaunch } from './counters/counters.js';
import { type HeldLaunch, holdLaunch } from './held-launch.js';
import { KernelSimulation } from './simulation/simulation.js';

/** One kernel on the way through a run. */
interface Subject {
  launches: [Launch, ...Launch[]];
  /** How many of them have run, and which one gets the counters. */
  seen: number;
  largest: number;
  /** The size that its source requires. */
  group?: number[];
  report: string;
  simulation: KernelSimulation;
  counted?: Counted;
}

/** Of launches of one size, the middle one is the likeliest to be typical. */
function largestOf(launches: Launch[]): number {
  const sizes = launches.map(({ global }) => product(global));
  const most = sizes.reduce((a, b) => Math.max(a, b));
  const places = sizes.flatMap((size, at) => (size === most ? at : []));
  return places[Math.floor(places.length / 2)] as number;
}

function subjectsOf(
  open: OpenCase,
  launches: Launch[],
  { kernels = [] }: CaseFacts,
  { simulator }: Inspection,
): Map<string, Subject> {
  const subjects = new Map<string, Subject>();
  for (const [at, main] of mainLaunches(open.job).entries()) {
    const [first, ...rest] = launches.filter((each) => kernelKey(each) === kernelKey(main));
    if (!first) continue;
    const namesakes = kernels.slice(0, at).filter(({ name }) => name === main.kernel).length;
    subjects.set(kernelKey(main), {
      launches: [first, ...rest],
      seen: 0,
      largest: largestOf([first, ...rest]),
      group: main.local ? undefined : kernels[at]?.local,
      report: `${main.kernel}${namesakes ? `-${namesakes + 1}` : ''}.ncu-rep`,
      simulation: new KernelSimulation(simulator, [first, ...rest]),
    });
  }
  return subjects;
}

/** Atomics make right results differ from run to run, so a replay that left other bytes is held to the checks. */
function replaysHold(open: OpenCase): boolean {
  return open.job.checks.length > 0 && allHold(checkAsLeft(open, [...open.usage.run.writes]));
}

/** `open` must have its starting contents, and `facts` are those of the checked run. */
export async function profile(
  open: OpenCase,
  facts: CaseFacts,
  inspection: Inspection,
): Promise<KernelProfile[]> {
  const steps = performedSteps(open.job.run, facts.turns);
  const launches = steps.flatMap((step) => effects(step).launches ?? []);
  const subjects = subjectsOf(open, launches, facts, inspection);
  const { counters, simulator } = inspection;
  if (counters) rememberStart(open);
  try {
    for (const step of counters || 'path' in simulator ? steps : []) {
      const [launch] = effects(step).launches ?? [];
      const subject = launch && subjects.get(kernelKey(launch));
      const place = subject ? subject.seen++ : -1;
      const held = (): HeldLaunch => holdLaunch(open, launch as Launch, subject?.group);
      const perform = (): void => open.performStep(step);
      if (subject?.simulation.wants(place)) await subject.simulation.observe(place, held(), open.queue);
      if (counters && place === subject?.largest)
        subject.counted = await countLaunch(open, held(), join(counters, subject.report), perform);
      else perform();
    }
  } finally {
    for (const { simulation } of subjects.values()) simulation.close();
  }
  const all = [...subjects.values()];
  const wrong = all.some(({ counted }) => counted?.differs) && !replaysHold(open);
  return all.map(({ launches: [{ kernel }], simulation, counted: { differs, ...counted } = {} }) => ({
    kernel,
    ...simulation.result(),
    ...(differs && wrong ? { noCounters: 'its replay gave another result than the checked run' } : counted),
  }));
}
