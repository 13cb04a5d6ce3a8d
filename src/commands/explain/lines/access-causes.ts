// What can be wrong with one line's accesses to memory.

import type { AccessCounts, Simulation } from '../../../core/stored/profile.js';
import { counted, formatCount, formatSize } from '../../../pipeline/report/text/units.js';
import { isSound } from '../counted-work.js';
import { type Cause, EXCESS, times } from './cause.js';
import { accessCycles, SECTOR, scaled, together, WARP } from './model.js';

/** Data that is loaded this often is worth keeping nearer. */
const REPEATED = 4;
/** Atomics wait for each other from this many on one address. */
const CONTENDED = 8;
/** A request of so few sectors is as quick as any, as where two rows of a group each share one value. */
const FEW_SECTORS = 2;
/** A stride of up to this many elements is most likely that of a struct. */
const WIDEST_STRUCT = 32;
/** A GPU serves a wider vector in pieces of so many bytes. */
const WIDEST_ACCESS = 16;

type Rule = (access: AccessCounts, all: AccessCounts[], simulation: Simulation) => Cause | undefined;

function isNext(stride: number | undefined, { size }: AccessCounts): boolean {
  return Math.abs(stride ?? 0) === size;
}

function layoutRemedy(access: AccessCounts, all: AccessCounts[]): string {
  const { strides, size } = access;
  if (size > WIDEST_ACCESS && isNext(strides.x, access))
    return `use vectors of at most ${WIDEST_ACCESS} bytes, such as \`float4\``;
  const across = isNext(strides.y, access) ? 1 : isNext(strides.z, access) && 2;
  const along = all.filter((other) => other.space === 'global' && isNext(other.strides.x, other));
  if (across && along.every(({ bytes }) => bytes < access.bytes / 2))
    return `swap the dimensions 0 and ${across}, so that \`get_global_id(0)\` runs along a row in memory`;
  if (across) return 'pass a tile through local memory, so that both the loads and the stores run along rows';
  if (isNext(strides.turn, access))
    return 'let neighbouring work-items take neighbouring elements, and each step on by their number';
  if (Math.abs(strides.x || Infinity) <= WIDEST_STRUCT * size)
    return 'keep each field in an array of its own, so that neighbouring work-items use neighbouring words';
  return 'lay out or sort the data so that neighbouring work-items use neighbouring words';
}

const uncoalesced: Rule = (access, all) => {
  const { space, use, sectors, leastSectors, requests, freshBytes, freshSectors } = access;
  if (
    space !== 'global' ||
    use === 'atomic' ||
    !(sectors >= EXCESS * Math.max(leastSectors, FEW_SECTORS * requests))
  )
    return undefined;
  const least = { sectors: leastSectors, freshSectors: freshBytes / SECTOR };
  const mended = accessCycles({ ...access, ...least, lines: Math.max(requests, leastSectors / 4) });
  return {
    code: 'uncoalesced',
    finding: `the ${use}s of neighbouring work-items move ${times(sectors / leastSectors)} the sectors that they need`,
    remedy: layoutRemedy(access, all),
    waste: together(accessCycles(access), scaled(mended, -1)),
    // A CPU runs a group's work-items in turn, and so wastes only what the whole group leaves of a line.
    onCpu: freshSectors >= EXCESS * least.freshSectors,
  };
};

const bankConflict: Rule = ({ space, use, passes, leastPasses }) => {
  if (space !== 'local' || use === 'atomic' || !(passes >= EXCESS * leastPasses)) return undefined;
  return {
    code: 'bank-conflict',
    finding: `the ${use}s in local memory have ${Math.round(passes / leastPasses)}-way bank conflicts`,
    remedy: 'pad each row of the array by one element, or let neighbouring work-items use neighbouring words',
    waste: { loadStore: passes - leastPasses },
    onCpu: false,
  };
};

const scatteredConstant: Rule = (access) => {
  const { space, places, requests } = access;
  if (space !== 'constant' || !(places >= EXCESS * requests)) return undefined;
  return {
    code: 'scattered-constant',
    finding: `${WARP} neighbouring work-items read ${Math.round(places / requests)} addresses of constant memory, which serves one at a time`,
    remedy: 'pass the table as a `global` argument, or copy it to local memory',
    waste: accessCycles(access),
    onCpu: false,
  };
};

function bytesOf(all: AccessCounts[], space: string, use: string): number {
  return all.reduce((total, each) => total + (each.space === space && each.use === use ? each.bytes : 0), 0);
}

const repeatedLoad: Rule = (access, all) => {
  const { space, use, lines, leastSectors, requests, leastPasses } = access;
  if (use !== 'load' || (space !== 'global' && space !== 'local')) return undefined;
  // Which of several lines comes first to a word is chance, so they are judged together.
  const fresh = all.reduce(
    (total, each) => total + (each.space === space && each.use === use ? each.freshBytes : 0),
    0,
  );
  const ratio = bytesOf(all, space, use) / (space === 'local' ? bytesOf(all, space, 'store') : fresh);
  if (!(ratio >= REPEATED && ratio < Infinity)) return undefined;
  const loads = space === 'local' ? leastPasses : Math.min(lines, Math.max(requests, leastSectors / 4));
  return {
    code: 'repeated-load',
    finding: `a work-group loads each byte ${times(ratio)} from ${space} memory`,
    remedy:
      space === 'global'
        ? 'let a group share what it loads through local memory, and each work-item compute several results'
        : 'let each work-item compute more results from what it loads, and load vectors such as `float4`',
    waste: { loadStore: loads * (1 - 1 / ratio) },
    onCpu: space === 'global',
  };
};

const atomicContention: Rule = (access, _, simulation) => {
  const { space, use, bytes, size, targets = Infinity, repeats, requests } = access;
  const each = space === 'local' ? repeats / requests : bytes / size / targets;
  if (use !== 'atomic' || each < CONTENDED || (space !== 'local' && !isSound(simulation))) return undefined;
  return {
    code: 'atomic-contention',
    finding:
      space === 'local'
        ? `${Math.round(each)} of ${WARP} neighbouring work-items make their atomic on the same ${formatSize(size)}`
        : `${formatCount(bytes / size)} atomics go to ${counted(targets, 'place')}`,
    remedy: `add up in ${space === 'local' ? 'a variable of the work-item' : 'local memory or a variable'} first, and make one atomic of the total`,
    waste: scaled(accessCycles(access), 1 - 1 / each),
    onCpu: space !== 'local',
  };
};

const RULES = [uncoalesced, bankConflict, scatteredConstant, repeatedLoad, atomicContention];

export function accessCauses(accesses: AccessCounts[], simulation: Simulation): Cause[] {
  const all = simulation.lines.flatMap((line) => line.accesses ?? []);
  return accesses.flatMap((access) => RULES.flatMap((rule) => rule(access, all, simulation) ?? []));
}
