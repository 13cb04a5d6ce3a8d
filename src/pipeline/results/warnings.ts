// Why a valid figure may still mislead. Each warning names what to do about it.

import { listNames } from '../../core/protocol/wording.js';
import { drift } from '../../core/stats/drift.js';
import { relativeMargin } from '../../core/stats/interval.js';
import type { CoreUse, Footprint, Leftovers } from '../../core/stored/journal.js';
import type { Device, MeasuredCase, Warning } from '../../core/stored/results.js';

export interface Evidence {
  result: Omit<MeasuredCase, 'warnings'>;
  /** The samples of its timer, by round. */
  rounds: number[][];
  footprint: Footprint;
  device: Device;
  buildWarnings?: string[];
  coreUse?: CoreUse;
}

/** Past this margin, differences that people act on are lost in the noise. */
const NOISY = 0.05;
/** Past this margin, its digits say nothing. */
const UNBOUNDED = 10;
const DRIFTING = 0.05;
/** Within this many floors, a third or more of the time is the launch. */
const FLOORS = 3;
/** Within this many ticks, one tick is 5% or more. */
const TICKS = 20;
/** Last-level caches reach this size, and drivers under-report them. */
const LIKELY_CACHE = 96 * 2 ** 20;
/** A working set must be this many times a cache before few of its reads hit. */
const TIMES_CACHE = 2;

const percent = (share: number): string => `${(100 * Math.abs(share)).toFixed(1)}%`;

function noisy({ result: { time, statistic } }: Evidence): Warning | undefined {
  const remedy = 'quiet the machine, or raise `iterations` or --rounds';
  if (!time.interval)
    return {
      code: 'noisy',
      message: 'there are too few samples to tell how far the figure can be trusted',
      remedy,
    };
  const margin = relativeMargin(time[statistic], time.interval);
  if (margin > UNBOUNDED)
    return { code: 'noisy', message: 'the samples differ so much that the time may be off tenfold', remedy };
  return margin > NOISY
    ? { code: 'noisy', message: `the time is known only to within ${percent(margin)}`, remedy }
    : undefined;
}

function drifting({ rounds }: Evidence): Warning | undefined {
  const change = drift(rounds);
  if (Math.abs(change) < DRIFTING) return undefined;
  const remedy =
    change > 0
      ? 'check cooling and power limits; a kernel that works in place may need `reset`'
      : 'raise `warmup`';
  return {
    code: 'drift',
    message: `the time ${change > 0 ? 'rose' : 'fell'} steadily while sampling, by ${percent(change)}`,
    remedy,
  };
}

/** Threads that wait for a core for this share of their time are held up. In a shorter run than this, waking them counts as waiting. */
const CONTENDED = { share: 0.15, shortest: 0.5e6 };

function contended({ result: { time }, coreUse }: Evidence): Warning | undefined {
  const share = coreUse ? coreUse.waited / (coreUse.ran + coreUse.waited) : 0;
  if (!(share > CONTENDED.share) || time.median < CONTENDED.shortest) return undefined;
  return {
    code: 'contended',
    message: `the device's threads waited for a core for ${Math.round(100 * share)}% of their time, since other work had it`,
    remedy: 'end the other work, or keep each to cores of its own with `taskset`',
  };
}

function nearLaunchFloor({ result, device }: Evidence): Warning | undefined {
  // A batch hides the round trip, but not the cost of each launch.
  const floor = device.launchFloor?.[result.batch > 1 ? 'device' : result.timer];
  if (!floor || result.time[result.statistic] > FLOORS * floor) return undefined;
  const message = `the time is within ${FLOORS} times that of an empty launch (${(floor / 1e3).toPrecision(2)} µs), so it measures overhead`;
  return { code: 'launch-floor', message, remedy: 'give each run more work' };
}

function nearResolution({ result, device: { timerResolution = 0 } }: Evidence): Warning | undefined {
  if (result.timer !== 'device' || result.time[result.statistic] * result.batch >= TICKS * timerResolution)
    return undefined;
  const message = `a sample lasts under ${TICKS} ticks of the device's timer (${timerResolution} ns)`;
  return { code: 'timer-resolution', message, remedy: 'give each run more work, or raise `batch`' };
}

function inCache({ result, footprint: { workingSet }, device }: Evidence): Warning | undefined {
  const beyond = TIMES_CACHE * Math.max(LIKELY_CACHE, device.cacheSize ?? 0);
  if (!result.work?.bytes || result.cache === 'cold' || workingSet === 0 || workingSet >= beyond)
    return undefined;
  const remedy = `use buffers of ${Math.ceil(beyond / 2 ** 20)} MiB or more in all, or \`cache: cold\``;
  return {
    code: 'cache',
    message: "the working set may sit in the device's cache, so the rate may not be that of memory",
    remedy,
  };
}

function patterned({ result, footprint }: Evidence): Warning | undefined {
  if (!result.work?.bytes || footprint.patterned.length === 0) return undefined;
  const names = footprint.patterned.map((name) => `\`${name}\``).join(', ');
  return {
    code: 'patterned',
    message: `the contents of ${names} follow a pattern, which some devices compress`,
    remedy: 'use `fill: random`',
  };
}

function zeroCopy({ result, footprint }: Evidence): Warning | undefined {
  if (!result.work?.bytes || !footprint.zeroCopy) return undefined;
  const message =
    "both ends of the transfer lie in the host's memory, so the rate is that of a memory copy and no link is crossed";
  return { code: 'zero-copy', message, remedy: 'do not compare it with the link of a discrete device' };
}

/** In a cycle, with room to spare: several times what a GPU's fastest caches deliver, and what its matrix units reach. */
const MOST_PER_GPU_UNIT = { bytes: 2048, operations: 131_072 };
/** In a cycle, a core moves three vectors and does six operations on each lane. Narrow vectors come with more pipelines. */
const MOST_PER_CORE = { moves: 3, operations: 6, narrowest: 32, unknown: 64, matrix: 8192 };
/** The bytes of a lane, where that is not 4. */
const LANE_BYTES: Record<string, number> = { fp64: 8, fp16: 2, 'int8-dot': 1 };
/** Drivers report a base clock, or none, so the limit never assumes a slower one than this. */
const LEAST_MHZ = { cpu: 6000, other: 2000 };

function mostPerCycle(
  work: string,
  { result: { arithmetic = '' }, footprint, device: { type, vectorBytes } }: Evidence,
): number {
  if (type !== 'cpu') return MOST_PER_GPU_UNIT[work === 'bytes' ? 'bytes' : 'operations'];
  const { moves, operations, narrowest, unknown, matrix } = MOST_PER_CORE;
  const vector = Math.max(narrowest, vectorBytes ?? unknown);
  if (work === 'bytes') return moves * vector;
  // An item may be a single bit.
  if (work === 'items') return moves * vector * 8;
  const lane = Math.min(LANE_BYTES[arithmetic] ?? 4, (work === 'ops' && footprint.narrowest) || 8);
  return arithmetic.startsWith('matrix') ? matrix : (operations * vector) / lane;
}

function impossible(evidence: Evidence): Warning | undefined {
  const { result, device } = evidence;
  const leastMHz = LEAST_MHZ[device.type === 'cpu' ? 'cpu' : 'other'];
  const cycles = (device.computeUnits ?? Infinity) * Math.max(device.clockMHz ?? 0, leastMHz) * 1e6;
  for (const name of Object.keys(result.work ?? {})) {
    const excess = (result.metrics[name]?.value ?? 0) / (cycles * mostPerCycle(name, evidence));
    if (excess <= 1) continue;
    return {
      code: 'impossible',
      message: `the rate of \`${name}\` is at least ${Number(excess.toPrecision(2))} times what this device could reach, so the declared work was not all done`,
      remedy: `look for a loop that the compiler can shorten or remove, or correct \`${name}\`${result.arithmetic ? ' or `arithmetic`' : ''}`,
    };
  }
  return undefined;
}

function throttled({ result: { sensors = {} } }: Evidence): Warning | undefined {
  const { throttled: reasons, clockMHz, maxClockMHz } = sensors;
  if (!reasons) return undefined;
  const clock = clockMHz && maxClockMHz ? ` to ${Math.round(clockMHz)} MHz, from ${maxClockMHz}` : '';
  return {
    code: 'throttled',
    message: `the device lowered its clock${clock} (${reasons.join(', ')})`,
    remedy: reasons.includes('heat')
      ? 'check the cooling'
      : 'take it as a sustained figure, which another card or a shorter run may not repeat',
  };
}

function spills({ result: { kernels = [] } }: Evidence): Warning[] {
  return kernels
    .filter(({ spillStores }) => spillStores)
    .map(({ name, registers, spillStores, spillLoads }) => ({
      code: 'spill',
      message: `\`${name}\` spills out of its ${registers} registers, with ${spillStores} bytes of stores and ${spillLoads} of loads`,
      remedy: 'keep fewer values alive at once, unroll less, or use smaller work-groups',
    }));
}

function compilerWarnings({ buildWarnings = [] }: Evidence): Warning[] {
  return buildWarnings.map((message) => ({ code: 'compiler', message }));
}

/** Whether a warning is about the kernel's code, and so no reason to doubt its figure. */
export function isAboutCode({ code }: Pick<Warning, 'code'>): boolean {
  return code === 'spill' || code === 'compiler';
}

/** Such a warning says only that the case is small, which its author mostly knows. */
export function isMinor({ code }: Pick<Warning, 'code'>): boolean {
  return ['cache', 'launch-floor', 'timer-resolution'].includes(code.replace(/^baseline /, ''));
}

export function leftoversWarning({ buffers, effect }: Leftovers, batch: number): Warning {
  const cause = `what a run leaves in ${listNames(buffers)} ${effect}`;
  return batch > 1
    ? {
        code: 'leftovers',
        message: `${cause}, and cannot be put back between the runs of a batch`,
        remedy: 'use `batch: 1`, or put it back with a step of `run`',
      }
    : {
        code: 'reset',
        message: `${cause}, so every run is timed from the starting contents`,
        remedy: `say so with \`reset: true\` on ${listNames(buffers)}, or put it back with a step of \`run\` to have that timed too`,
      };
}

/** How far a figure can be trusted. A case never leads a summary or wins a search while one that ranks higher can. */
export function trustIn({ validated, warnings }: MeasuredCase): number {
  if (warnings.some(({ code }) => code === 'impossible')) return TRUST.impossible;
  return validated ? TRUST.validated : TRUST.unvalidated;
}

export const TRUST = { impossible: 0, unvalidated: 1, validated: 2 };

const RULES: ((evidence: Evidence) => Warning | Warning[] | undefined)[] = [
  impossible,
  noisy,
  drifting,
  contended,
  throttled,
  nearLaunchFloor,
  nearResolution,
  inCache,
  patterned,
  zeroCopy,
  spills,
  compilerWarnings,
];

export function warningsFor(evidence: Evidence): Warning[] {
  return RULES.flatMap((rule) => rule(evidence) ?? []);
}
