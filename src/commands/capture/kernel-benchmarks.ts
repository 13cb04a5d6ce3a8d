// A benchmark for each kernel of a recording, with some of its launches as the cases.

import type { CaseResult } from '../../core/stored/results.js';
import type { FoundDevice } from '../../pipeline/devices/discover.js';
import { groupBy } from '../../pipeline/results/group-by.js';
import type { RecordedKernel, Recording } from '../preload/recording.js';
import { type CapturedLaunch, inGroups, launchesOf } from './benchmark.js';
import { Unlike } from './cases.js';
import { chooseLaunches, Room } from './chosen-launches.js';
import { LeftOut } from './left-out.js';
import type { Made, Workshop } from './made.js';
import { notesOn, statusOf, whyNotKept } from './status.js';
import { BenchmarkWriter, isOutput, partsOf } from './suite.js';
import { isValidated, type TrialRunner } from './trials/trial-runner.js';
import { Trials } from './trials/trials.js';

/** Launches that start and end alike, once their outputs are blank, are one case. */
function distinct(launches: CapturedLaunch[]): CapturedLaunch[] {
  const keyOf = (each: CapturedLaunch): string =>
    JSON.stringify([
      each.run,
      each.declarations.parts.let,
      partsOf(each).map(({ blank, before, after }) => [blank ? '' : before.path, after.path]),
    ]);
  return groupBy(launches, keyOf).map((same) => ({
    ...same[0],
    weight: same.reduce((total, { weight }) => total + weight, 0),
  }));
}

/** The first, and as many of the others as are like it. */
function alike([first, ...others]: CapturedLaunch[], { folder }: TrialRunner): CapturedLaunch[] {
  const kept = first ? [first] : [];
  for (const other of others) {
    try {
      new BenchmarkWriter([...kept, other], folder).write();
      kept.push(other);
    } catch (error) {
      if (!(error instanceof Unlike)) throw error;
    }
  }
  return kept;
}

function isOf({ launch, varied }: CapturedLaunch, { parameters }: CaseResult): boolean {
  return (parameters.launch ?? launch.number) === launch.number && (parameters.varied ?? false) === varied;
}

/** Each kernel's launches, the worthiest first, become its cases. One that fails or shows nothing gives way to any that holds. */
async function benchmarksOn(
  device: FoundDevice,
  kernels: CapturedLaunch[][],
  room: Room,
  workshop: Workshop,
): Promise<Made[]> {
  const runner = workshop.runnerOn(device);
  const named = workshop.options.launch !== undefined;
  const trials = new Trials(runner);
  const held = await trials.settle(kernels.flat());
  const preferring = (all: CapturedLaunch[], test: (each: CapturedLaunch) => boolean): CapturedLaunch[] =>
    !named && all.some(test) ? all.filter(test) : all;
  const chosen = kernels.map((all) => {
    const sound = preferring(
      preferring(all, (each) => held.includes(each)),
      (each) => partsOf(each).some(isOutput),
    );
    return { sound, holds: held.includes(sound[0] as CapturedLaunch) };
  });
  const leaders = chosen.flatMap(({ sound, holds }) => (holds ? (sound[0] as CapturedLaunch) : []));
  const varied = named ? [] : await trials.vary(leaders, room);
  const grouped = await trials.needingGroups(leaders);
  let cases = chosen.map(({ sound }) => {
    const own = [
      ...(named ? sound : distinct(sound)),
      ...varied.filter(({ name }) => name === sound[0]?.name),
    ];
    return alike(grouped.includes(sound[0] as CapturedLaunch) ? own.map(inGroups) : own, runner);
  });

  const write = (own: CapturedLaunch[]): Made['benchmark'] => new BenchmarkWriter(own, runner.folder).write();
  const ran = await runner.run('Checking the benchmarks', cases.map(write));
  const resultsOf = (each: CapturedLaunch, at: number): CaseResult[] =>
    ran[at]?.results.filter((result) => isOf(each, result)) ?? [];
  cases = cases.map((own, at) => {
    const good = preferring(own, (each) => !each.varied && isValidated({ results: resultsOf(each, at) }));
    const extra = own.filter((each) => each.varied && isValidated({ results: resultsOf(each, at) }));
    return [
      ...good.filter((each) => !each.varied),
      ...extra.filter(({ launch }) => good.some((each) => each.launch === launch)),
    ];
  });
  return cases.map((own, at) => {
    const { kernel, name } = own[0] as CapturedLaunch;
    const results = own.flatMap((each) => resultsOf(each, at));
    const notes = notesOn(own, kernels[at] as CapturedLaunch[], named, device.facts.name);
    const lost = kernels[at]?.find(
      (each) => !held.includes(each) && !own.some(({ launch }) => launch === each.launch),
    );
    const doubt =
      lost &&
      `launch ${lost.launch.number} gave another result in the program than apart from it, and is no case`;
    if (doubt) notes.push(doubt);
    return {
      name,
      doubt,
      device,
      kernels: [kernel],
      order: [kernel],
      benchmark: write(own),
      ...statusOf(results, notes),
    };
  });
}

/** `leftOut` is told of each wanted kernel that gets none. */
export async function kernelBenchmarks(
  recording: Recording,
  workshop: Workshop,
  leftOut: (kernel: RecordedKernel, why: string) => void,
): Promise<Made[]> {
  const { options, translator } = workshop;
  const room = new Room(options.maxData);
  const made: { device: FoundDevice; launches: CapturedLaunch[] }[] = [];
  const chosen = [...chooseLaunches(recording, options.launch !== undefined, room)].filter(
    ([{ wanted }]) => wanted,
  );
  for (const [at, [kernel, launches]] of chosen.entries()) {
    options.onProgress?.('Building the kernels', at, chosen.length);
    try {
      if (kernel.source && launches.length === 0) throw new LeftOut(whyNotKept(kernel, recording, options));
      const device = workshop.deviceFor(launches[0]);
      made.push({
        device,
        launches: launchesOf(await translator.translate(kernel, device), launches, workshop.timeout),
      });
    } catch (error) {
      if (!(error instanceof LeftOut)) throw error;
      leftOut(kernel, error.message);
    }
  }
  await translator.close();
  const benchmarks: Made[] = [];
  for (const own of groupBy(made, ({ device }) => device))
    benchmarks.push(
      ...(await benchmarksOn(
        own[0].device,
        own.map(({ launches }) => launches),
        room,
        workshop,
      )),
    );
  return benchmarks;
}
