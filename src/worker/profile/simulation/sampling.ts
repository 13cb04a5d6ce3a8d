// Which launches, work-groups and turns to simulate. The choice depends on counts of instructions and not on the
// clock, so that a case gives the same profile every time.

import { product } from 'simple-statistics';
import type { Launch } from '../../../core/protocol/steps/launch.js';
import { groupsOf, type HeldLaunch } from '../held-launch.js';
import type { Sample, Trace } from './simulator.js';

/** For each kernel. Oclgrind runs about three million instructions a second. */
export const STEPS = 4e6;
const MOST_LAUNCHES = 16;
const MOST_GROUPS = 16;
/** Where groups are alike, so many steps are enough for all but the first few. */
const ENOUGH = { steps: STEPS / 4, groups: 2 };
const TURNS = 4;
/** Its multiples spread evenly, and fall in step with no row length. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export function itemsOf({ global }: Pick<Launch, 'global'>): number {
  return product(global);
}

/** Cuts a kernel's launches into stretches, and takes the largest of each. Gives its place, and the items that it stands for. */
export function chooseLaunches(launches: Launch[]): Map<number, number> {
  const count = Math.min(MOST_LAUNCHES, launches.length);
  const edge = (stretch: number): number => Math.round((stretch * launches.length) / count);
  const chosen = new Map<number, number>();
  for (let stretch = 0; stretch < count; stretch++) {
    const sizes = launches.slice(edge(stretch), edge(stretch + 1)).map(itemsOf);
    const largest = sizes.reduce((a, b) => Math.max(a, b));
    const places = sizes.flatMap((size, at) => (size === largest ? at : []));
    const place = places[Math.floor((((stretch + 1) * GOLDEN) % 1) * places.length)] as number;
    chosen.set(
      edge(stretch) + place,
      sizes.reduce((a, b) => a + b),
    );
  }
  return chosen;
}

/** One group from each of `count` equal parts of the launch, the middle one first. */
function spreadGroups(launch: HeldLaunch, count: number): number[][] {
  const [across, down, deep] = groupsOf(launch);
  const all = across * down * deep;
  const parts = Math.min(count, all);
  const indices = Array.from({ length: parts }, (_, turn) => {
    const part = (turn + Math.floor(parts / 2)) % parts;
    return Math.floor(((part + (parts === all ? 0 : ((turn + 1) * GOLDEN) % 1)) * all) / parts);
  });
  return [...new Set(indices)].map((at) => [
    at % across,
    Math.floor(at / across) % down,
    Math.floor(at / across / down),
  ]);
}

/** The group that has the first work-item's neighbour in the second dimension, where its own has not. */
function withNeighbour(groups: number[][], launch: HeldLaunch): number[][] {
  const [[x = 0, y = 0, z = 0] = []] = groups;
  const neighbour = [x, y + 1, z];
  const needed = launch.local[1] === 1 && y + 1 < groupsOf(launch)[1];
  return needed && !groups.some((each) => `${each}` === `${neighbour}`)
    ? groups.toSpliced(1, 0, neighbour)
    : groups;
}

/** One group with its long loops sampled shows what `steps` can pay for: whole loops or sampled ones, and how many groups. */
export async function sampleLaunch(
  launch: HeldLaunch,
  steps: { share: number; left: number },
  run: (sample: Sample) => Promise<Trace>,
): Promise<Trace> {
  const pilot = await run({ groups: spreadGroups(launch, 1), turns: TURNS, steps: steps.left });
  const room = Math.min(steps.share, steps.left) - pilot.steps;
  const whole = Math.max(pilot.steps, pilot.groups[0]?.instructions ?? 0);
  const [turns, each] = ENOUGH.groups * whole <= room ? [0, whole] : [TURNS, pilot.steps];
  if (pilot.cut || ENOUGH.groups * each > room) return pilot;
  const count = Math.max(ENOUGH.groups, Math.floor(Math.min(room, ENOUGH.steps) / each));
  const groups = withNeighbour(spreadGroups(launch, Math.min(MOST_GROUPS, count)), launch);
  const trace = await run({ groups, turns, steps: room });
  return { ...(trace.cut ? pilot : trace), steps: pilot.steps + trace.steps };
}
