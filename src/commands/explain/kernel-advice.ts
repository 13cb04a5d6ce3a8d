// What the facts of one kernel suggest. Each rule gives the share of the time that its cause may cost.

import { likelyGroup } from '../../core/protocol/steps/launch.js';
import type { Advice, LimitKind, Occupancy } from '../../core/stored/explanation.js';
import type { KernelFacts } from '../../core/stored/facts.js';
import type { Simulation } from '../../core/stored/profile.js';
import type { Device, MeasuredCase } from '../../core/stored/results.js';
import { counted, formatCount, formatPercent, formatSize } from '../../pipeline/report/text/units.js';
import { itemsIn } from './occupancy.js';

export interface Suggestion extends Advice {
  /** A rough share of the time that the cause costs, from 0 to 1. It only orders the advice. */
  loss: number;
}

export interface KernelEvidence {
  kernel: KernelFacts;
  occupancy?: Occupancy;
  simulation?: Simulation;
  result: MeasuredCase;
  device: Device;
  bound: LimitKind | 'unknown';
  share?: number;
}

/** Fewer idle lanes or units than this are not worth a change. */
const WASTE = 0.2;
/** Arithmetic hides latency with few warps, and memory needs many. */
const LOW_OCCUPANCY = { memory: 0.5, other: 0.125 };
/** A compute unit does four multiply-adds in the time of one load, so from here on the loads set the pace. */
const LOADS_PER_OPERATION = 1 / 4;
/** The library's `sin` and `cos` use a small stack of their own, so less private memory than this is ignored. */
const PRIVATE_BYTES = 64;
/** Smaller groups leave most of any device's lanes idle, and a multiple of `PADDED` avoids them. */
const FEWEST_ITEMS = 16;
const PADDED = 64;
/** The bytes of one `float4` in and one out. */
const WIDE_ITEM = 32;

function spill({ kernel: { name, registers, spillStores, loop } }: KernelEvidence): Suggestion | undefined {
  if (!spillStores) return undefined;
  return {
    code: 'spill',
    loss: loop && spillStores < PRIVATE_BYTES ? 0.3 : 0.9,
    finding: `\`${name}\` needs more than its ${registers} registers, and spills ${formatSize(spillStores)} to memory`,
    remedy: 'keep fewer values alive at once, unroll less, or use smaller work-groups',
  };
}

function privateArray({
  kernel: { name, spillStores, privateMemory = 0 },
  simulation,
}: KernelEvidence): Suggestion | undefined {
  if (spillStores !== 0 || privateMemory < PRIVATE_BYTES) return undefined;
  const { file, line } =
    simulation?.lines.reduce((a, b) => ((b.privateBytes ?? 0) > (a.privateBytes ?? 0) ? b : a)) ?? {};
  return {
    code: 'private-array',
    file,
    line,
    loss: 0.7,
    finding: `\`${name}\` keeps ${formatSize(privateMemory)} of each work-item in memory, not in registers`,
    remedy: 'index private arrays by constants, as an unrolled loop does, or move them to local memory',
  };
}

function idleLanes({
  kernel: { name, local, groupMultiple },
  device,
}: KernelEvidence): Suggestion | undefined {
  // A CPU runs a group's items in a loop, and its drivers report a multiple that does not depend on the kernel.
  if (!local || device.type === 'cpu') return undefined;
  const items = itemsIn(local);
  const lanes = Math.ceil(items / groupMultiple) * groupMultiple;
  if (!(1 - items / lanes >= WASTE)) return undefined;
  return {
    code: 'group-size',
    loss: 1 - items / lanes,
    finding: `\`${name}\` runs in groups of ${items}, which leave ${lanes - items} of ${lanes} lanes idle`,
    remedy: `use a multiple of ${groupMultiple}, such as ${Math.max(lanes, 256)}`,
  };
}

/** A driver must choose a group that divides the launch. */
function awkwardSize({ kernel: { name, global, local } }: KernelEvidence): Suggestion | undefined {
  const items = itemsIn(likelyGroup(global));
  if (local || items >= FEWEST_ITEMS || itemsIn(global) < PADDED ** 2) return undefined;
  return {
    code: 'group-size',
    loss: 1 - items / (2 * FEWEST_ITEMS),
    finding: `no usual group size divides the ${global.map(formatCount).join(' × ')} work-items of \`${name}\`, so the driver must take groups of about ${items}`,
    remedy: `pad the global size to a multiple of ${PADDED}, and let the work-items past the end return`,
  };
}

function fewGroups({
  kernel: { name, global, local },
  device,
  occupancy,
}: KernelEvidence): Suggestion | undefined {
  const { computeUnits } = device;
  if (!computeUnits) return undefined;
  const groups = itemsIn(global) / itemsIn(local ?? []);
  const used = groups / (Math.ceil(groups / computeUnits) * computeUnits);
  const launch = `\`${name}\` has ${counted(groups, local ? 'group' : 'work-item')}`;
  const remedy = 'divide the work among more work-items, or into smaller groups';
  if (1 - used >= WASTE) {
    const finding = `${launch} for ${counted(computeUnits, 'compute unit')}, so they are idle for ${formatPercent(1 - used)} of the time`;
    return { code: 'few-groups', loss: 1 - used, finding, remedy };
  }
  const reached = occupancy && (occupancy.share * groups) / (occupancy.groups * computeUnits);
  if (!reached || reached > LOW_OCCUPANCY.other || reached >= occupancy.share) return undefined;
  const finding = `${launch}, where the device has room for ${formatCount(occupancy.groups * computeUnits)} at once`;
  return { code: 'few-groups', loss: 0.6, finding, remedy: 'divide the work among more work-items' };
}

function lowOccupancy(evidence: KernelEvidence): Suggestion | undefined {
  const { kernel, occupancy, bound, share = 0 } = evidence;
  // Fewer registers would make a spill worse, and a kernel that keeps the arithmetic units busy needs no more warps.
  if (kernel.spillStores || (bound === 'arithmetic' && share >= 0.5)) return undefined;
  if (!occupancy?.limitedBy || occupancy.share > LOW_OCCUPANCY[bound === 'memory' ? 'memory' : 'other'])
    return undefined;
  if (occupancy.limitedBy === 'group size' && idleLanes(evidence)) return undefined;
  const [cause, remedy] = {
    registers: [
      `${kernel.registers} registers`,
      'give each work-item less to hold, or cap them with the option `-cl-nv-maxrregcount`',
    ],
    'local memory': [
      `${formatSize(kernel.localMemory)} of local memory`,
      'use less local memory, or share it among larger groups',
    ],
    'group size': [`groups of ${itemsIn(kernel.local ?? [])}`, 'try groups of 128 or 256'],
  }[occupancy.limitedBy] as [string, string];
  return {
    code: 'occupancy',
    loss: 0.4,
    finding: `with ${cause}, \`${kernel.name}\` has an occupancy of ${formatPercent(occupancy.share)}, which hides little latency`,
    remedy,
  };
}

function doubles({ kernel: { name, loop }, result }: KernelEvidence): Suggestion | undefined {
  if (!loop?.doubles || result.arithmetic !== 'fp32') return undefined;
  return {
    code: 'doubles',
    loss: 0.8,
    finding: `${loop.doubles} of the ${loop.arithmetic} arithmetic instructions in the main loop of \`${name}\` are in double precision`,
    remedy: 'write constants as `0.5f`, or say `arithmetic: fp64` if that is meant',
  };
}

function loads({ kernel: { name, loop }, bound, result }: KernelEvidence): Suggestion | undefined {
  if (!loop || bound !== 'arithmetic' || result.arithmetic?.startsWith('matrix')) return undefined;
  const { arithmetic, globalLoads, localLoads } = loop;
  const all = globalLoads + localLoads;
  if (all < LOADS_PER_OPERATION * arithmetic) return undefined;
  const global = globalLoads >= localLoads;
  return {
    code: global ? 'global-loads' : 'local-loads',
    loss: Math.max(0.5, 1 - (LOADS_PER_OPERATION * arithmetic) / all),
    finding: `the main loop of \`${name}\` has ${counted(global ? globalLoads : localLoads, 'load')} from ${global ? 'global' : 'local'} memory for ${counted(arithmetic, 'arithmetic instruction')}`,
    remedy: global
      ? 'let a group share what it loads through local memory, and each work-item compute several results'
      : 'let each work-item compute more results from what it loads, and load vectors such as `float4`',
  };
}

function narrowItems({
  kernel,
  result,
  simulation,
  device,
  bound,
  share = 0,
}: KernelEvidence): Suggestion | undefined {
  // Narrow loads alone cost less than half, so a lower share has another cause.
  if (bound !== 'memory' || device.type === 'cpu' || result.sizes?.steps !== 1 || share < 0.5)
    return undefined;
  const bytes = (result.work?.bytes ?? simulation?.work?.moved.global ?? Infinity) / itemsIn(kernel.global);
  if (bytes >= WIDE_ITEM / 2) return undefined;
  return {
    code: 'narrow-items',
    loss: 0.25,
    finding: `each work-item of \`${kernel.name}\` moves only ${formatSize(bytes)}`,
    remedy: 'load and store vectors such as `float4`, so that more bytes are on their way at once',
  };
}

const RULES = [spill, privateArray, idleLanes, awkwardSize, fewGroups, lowOccupancy, narrowItems];
/** A simulation finds these causes with their lines. */
const FROM_PTX = [doubles, loads];

export function kernelSuggestions(evidence: KernelEvidence): Suggestion[] {
  return [...RULES, ...(evidence.simulation ? [] : FROM_PTX)].flatMap((rule) => rule(evidence) ?? []);
}
