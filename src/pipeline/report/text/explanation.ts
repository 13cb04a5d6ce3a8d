// The words for a case's limits, kernels and sensors, which the terminal and the page share.

import type { Explanation, LimitShare, Occupancy } from '../../../core/stored/explanation.js';
import type { InstructionMix, KernelFacts, Timeline } from '../../../core/stored/facts.js';
import type { MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import {
  counted,
  formatCount,
  formatNumber,
  formatPercent,
  formatRate,
  formatSize,
  formatTime,
} from './units.js';

/** A probe and a case differ by a few percent by chance, and by more on a busy machine. */
export const BEYOND = 1.15;

/** Below this share, something other than a limit holds a run back. */
const FAR_BELOW = 0.25;
/** A launch that costs less than this share of a run is not worth a line. */
const NEGLIGIBLE = 0.01;
/** So many fit on a screen with the rest. */
const MOST_KERNELS = 3;
const MOST_STEPS = 8;

/** A bar, with what it shows in words. */
export interface ShareRow {
  name: string;
  share: number;
  text: string;
}

/** `main memory`, `fp32 arithmetic` */
function limitName({ bound, level }: LimitShare): string {
  if (level === 'cache') return 'cache';
  return level ? `${level} ${bound}` : bound;
}

function limitFigures({ bound, reached, limit, unit, counted: estimated }: LimitShare): string {
  if (bound === 'launch') return `${formatTime(reached)}, and ${formatTime(limit)} with no work`;
  return `${estimated ? 'an estimated ' : ''}${formatRate(reached, unit)} of ${formatRate(limit, unit)}`;
}

export function limitRows({ limits }: Explanation, { workingSet }: MeasuredCase): ShareRow[] {
  return limits
    .filter(({ bound, share }, at) => at === 0 || bound !== 'launch' || share >= NEGLIGIBLE)
    .map((limit) => ({
      name: limitName(limit),
      share: limit.share,
      text:
        limitFigures(limit) +
        (limit.bound === 'memory' && workingSet ? `, on a working set of ${formatSize(workingSet)}` : ''),
    }));
}

/** The steps that take the most time, the others together, and the gaps. */
export function stepRows({ steps, gaps }: Timeline): ShareRow[] {
  const longest = new Set(steps.toSorted((a, b) => b.time - a.time).slice(0, MOST_STEPS));
  const others = steps.filter((step) => !longest.has(step));
  const sum = (part: 'time' | 'share' | 'count'): number =>
    others.reduce((total, step) => total + step[part], 0);
  return [
    ...steps.filter((step) => longest.has(step)),
    ...(others.length > 0
      ? [{ name: 'other steps', time: sum('time'), share: sum('share'), count: sum('count') }]
      : []),
    ...(gaps ? [{ name: 'gaps', count: 1, ...gaps }] : []),
  ].map(({ name, kernel = name, count, time, share }: Timeline['steps'][number]) => ({
    name: kernel === name ? name : `${name}: ${kernel}`,
    share,
    text: formatTime(time) + (count > 1 ? ` in ${formatCount(count)} steps` : ''),
  }));
}

function boundText({ bound, share = 0, limits: [first], unjudged }: Explanation): string {
  if (bound === 'unknown' || !first)
    return `The bound is unknown${unjudged ? '' : ': no limit of the device applies to its work'}.`;
  const reached = `${first.counted ? 'about ' : ''}${formatPercent(share)}`;
  if (share < FAR_BELOW) return `Far from the device's limits: the nearest is ${bound}, at ${reached}.`;
  const verdict = `Bound by ${bound}, at ${reached} of the limit.`;
  if (share < BEYOND) return verdict;
  const causes: Record<string, string> = {
    memory: 'its bytes come from a nearer cache or local memory',
    arithmetic: first.counted
      ? "the device's compiler saves some operations"
      : `its \`arithmetic\` is not ${first.level}`,
  };
  return `${verdict} Perhaps ${causes[bound] ? `${causes[bound]}, or ` : ''}other work on the machine slowed the probe.`;
}

export function verdictOf(explanation: Explanation): string {
  const unjudged = groupBy(explanation.unjudged ?? [], ({ why }) => why).map(
    (same) => `Not judged against ${same.map(({ bound }) => bound).join(' or ')}: ${same[0].why}.`,
  );
  return [boundText(explanation), ...unjudged].join(' ');
}

function launchText({ global, local, subGroupSize }: KernelFacts): string {
  const items = `${global.map(formatCount).join(' × ')} item${global.every((size) => size === 1) ? '' : 's'}`;
  return `${items} in groups of ${local?.join(' × ') ?? "the driver's choice"}${subGroupSize ? `, and sub-groups of ${subGroupSize}` : ''}`;
}

function resourcesText({
  registers,
  spillStores,
  spillLoads = 0,
  privateMemory,
  localMemory,
}: KernelFacts): string {
  const spills = spillStores
    ? `spills of ${formatSize(spillStores)} stored and ${formatSize(spillLoads)} loaded`
    : 'no spills';
  return [
    registers && counted(registers, 'register'),
    spillStores !== undefined && spills,
    privateMemory !== undefined && `${privateMemory ? formatSize(privateMemory) : 'no'} private memory`,
    `${localMemory ? formatSize(localMemory) : 'no'} local memory`,
  ]
    .filter(Boolean)
    .join(', ');
}

function occupancyText({ share, groups, limitedBy }: Occupancy): string {
  return `occupancy ${formatPercent(share)}, ${counted(groups, 'group')} on a compute unit${limitedBy ? `, limited by ${limitedBy}` : ''}`;
}

function loopText({
  arithmetic,
  doubles,
  globalLoads,
  localLoads,
  privateAccesses,
  barriers,
}: InstructionMix): string {
  return `main loop: ${[
    counted(arithmetic, 'arithmetic instruction') + (doubles ? ` (${doubles} in double precision)` : ''),
    globalLoads && counted(globalLoads, 'global load'),
    localLoads && counted(localLoads, 'local load'),
    privateAccesses && `${privateAccesses} on private memory`,
    barriers && counted(barriers, 'barrier'),
  ]
    .filter(Boolean)
    .join(', ')}`;
}

/** The kernels that take the most time. The first fact of each is its launch. */
export function kernelsText({
  kernels = [],
  timeline,
  explain,
}: MeasuredCase): { name: string; facts: string[] }[] {
  const timeIn = (name: string): number =>
    timeline?.steps.reduce((total, step) => total + (step.kernel === name ? step.time : 0), 0) ?? 0;
  const occupancies = [...(explain?.occupancy ?? [])];
  const described = kernels.map((kernel) => {
    const occupancy = kernel.local && occupancies[0]?.kernel === kernel.name && occupancies.shift();
    const facts = [
      launchText(kernel),
      resourcesText(kernel),
      ...(occupancy ? [occupancyText(occupancy)] : []),
      ...(kernel.loop ? [loopText(kernel.loop)] : []),
    ];
    return { name: kernel.name, facts };
  });
  return described.sort((a, b) => timeIn(b.name) - timeIn(a.name)).slice(0, MOST_KERNELS);
}

export function sensorsText({ sensors = {} }: MeasuredCase): string {
  const { clockMHz, maxClockMHz, memoryClockMHz, watts, sustained, celsius, throttled } = sensors;
  const most = maxClockMHz && maxClockMHz !== clockMHz ? ` of ${formatCount(maxClockMHz)}` : '';
  return [
    clockMHz && `${formatCount(clockMHz)}${most} MHz${throttled ? ` (${throttled.join(', ')})` : ''}`,
    memoryClockMHz && `memory ${formatCount(memoryClockMHz)} MHz`,
    watts && sustained && `${formatCount(watts)} W`,
    celsius && `${formatCount(celsius)} °C`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function energyText({ energy, metrics }: MeasuredCase): string {
  if (!energy) return '';
  const perJoule = Object.values(metrics).filter(({ unit }) => unit.endsWith('/J'));
  return [
    `${formatNumber(energy.joules)} J a run at ${formatCount(energy.watts)} W`,
    ...perJoule.map(({ value, unit }) => `${formatNumber(value)} ${unit}`),
  ].join(', ');
}
