// How many warps of a kernel a compute unit of an NVIDIA card holds at once, by the rules of CUDA's
// programming guide. No other driver tells a kernel's registers.

import type { Occupancy } from '../../core/stored/explanation.js';
import type { KernelFacts } from '../../core/stored/facts.js';
import type { Device } from '../../core/stored/results.js';

/** By compute capability: the most warps, the most groups, and the KiB of local memory of one compute unit. */
const UNITS: Record<number, [warps: number, groups: number, localKiB: number]> = {
  7: [64, 32, 96],
  7.5: [32, 16, 64],
  8: [64, 32, 164],
  8.6: [48, 16, 100],
  8.7: [48, 16, 164],
  8.9: [48, 24, 100],
  9: [64, 32, 228],
  10: [64, 32, 228],
};

/** A unit has four parts, each with its own registers, of which a warp takes whole blocks. */
const REGISTERS = { parts: 4, eachPart: 16_384, block: 256 };

function roundUp(amount: number, step: number): number {
  return Math.ceil(amount / step) * step;
}

export function itemsIn(sizes: number[]): number {
  return sizes.reduce((a, b) => a * b, 1);
}

/** Nothing for another device, or where the driver chooses the size of a group. */
export function occupancyOf(
  { name, local, registers, localMemory }: KernelFacts,
  { computeCapability = 0, warpSize = 32 }: Device,
): Occupancy | undefined {
  const unit = UNITS[computeCapability];
  if (!unit || !local || !registers) return undefined;
  const [mostWarps, mostGroups, localKiB] = unit;
  const warps = Math.ceil(itemsIn(local) / warpSize);
  const warpsByRegisters =
    REGISTERS.parts * Math.floor(REGISTERS.eachPart / roundUp(registers * warpSize, REGISTERS.block));
  // From 8.0 on, the driver takes 1 KiB of local memory for each group.
  const bytes = computeCapability >= 8 ? roundUp(localMemory + 1024, 128) : roundUp(localMemory, 256);
  const room: [NonNullable<Occupancy['limitedBy']>, number][] = [
    ['group size', Math.min(mostGroups, Math.floor(mostWarps / warps))],
    ['registers', Math.floor(warpsByRegisters / warps)],
    ['local memory', Math.floor((localKiB * 1024) / bytes)],
  ];
  const [cause, groups] = room.reduce((a, b) => (b[1] < a[1] ? b : a));
  const share = (groups * warps) / mostWarps;
  return { kernel: name, share, groups, limitedBy: share < 1 ? cause : undefined };
}
