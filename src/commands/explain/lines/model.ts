// A rough GPU, which tells how much of a kernel's time a line takes and what mending it would save. Each of its
// parts needs some cycles of one compute unit. The parts overlap, so the busiest ones count the most.

import type { AccessCounts, LineCounts, Simulation } from '../../../core/stored/profile.js';

const PARTS = ['issue', 'loadStore', 'cache', 'memory', 'atomics'] as const;
export type Cycles = Partial<Record<(typeof PARTS)[number], number>>;

export const SECTOR = 32;
export const WARP = 32;
/** In a cycle, a unit issues four instructions, and serves one line of cache or one pass over local memory. */
const ISSUED = 4;
/** Cycles for a sector to or from the shared cache, and bytes a cycle of main memory, for one of about 128 units. */
const CYCLES_A_SECTOR = 1.5;
const BYTES_A_CYCLE = 13;
const UNITS = 128;
/** For each warp, the wait for the others included. */
export const BARRIER_CYCLES = 6;
const CONSTANT_CYCLES = 2;
const IMAGE_CYCLES = 8;

export function issueCycles(cost: number): Cycles {
  return { issue: cost / ISSUED };
}

export function accessCycles(access: AccessCounts): Cycles {
  const { space, use, requests, places, repeats, passes, lines, sectors, freshSectors, targets } = access;
  if (space === 'local') return { loadStore: use === 'atomic' ? 2 * Math.max(passes, repeats) : passes };
  // A constant that all lanes share is an operand, and costs no load.
  if (space === 'constant') return { loadStore: CONSTANT_CYCLES * (places - requests) };
  const cache = CYCLES_A_SECTOR * (use === 'load' ? freshSectors : sectors);
  const loadStore = space === 'image' ? IMAGE_CYCLES * requests : lines;
  // Atomics on one address go one at a time for the whole device.
  const turns = targets ? (UNITS * access.bytes) / access.size / targets : 0;
  return { loadStore, cache, atomics: turns };
}

export function together(...all: Cycles[]): Required<Cycles> {
  const sums = PARTS.map((part) => [part, all.reduce((total, each) => total + (each[part] ?? 0), 0)]);
  return Object.fromEntries(sums);
}

export function scaled(cycles: Cycles, factor: number): Cycles {
  return Object.fromEntries(Object.entries(cycles).map(([part, count]) => [part, count * factor]));
}

function freshBytesOf({ accesses = [] }: LineCounts): number {
  return accesses.reduce((total, { freshBytes }) => total + freshBytes, 0);
}

export class Model {
  readonly #total: Required<Cycles>;
  /** The share of the groups' fresh bytes that come from main memory, since no other group has them. */
  readonly #missed: number;

  constructor({ lines, work }: Simulation) {
    const fresh = lines.reduce((total, line) => total + freshBytesOf(line), 0);
    this.#missed = work && fresh ? (work.touched.read + work.touched.written) / fresh : 0;
    this.#total = together(...lines.map((line) => this.#cyclesOf(line)));
  }

  #cyclesOf(line: LineCounts): Required<Cycles> {
    const memory = (this.#missed * freshBytesOf(line)) / BYTES_A_CYCLE;
    const own = { memory, issue: (line.barriers ?? 0) * BARRIER_CYCLES };
    return together(own, issueCycles(line.cost), ...(line.accesses ?? []).map(accessCycles));
  }

  #time(less: Cycles = {}): number {
    return Math.hypot(...PARTS.map((part) => Math.max(0, this.#total[part] - (less[part] ?? 0))));
  }

  /** The share of the time that would go with these cycles. */
  saving(cycles: Cycles): number {
    return 1 - this.#time(cycles) / this.#time() || 0;
  }

  /** The lines' shares add up to 1. */
  shareOf(line: LineCounts): number {
    const own = this.#cyclesOf(line);
    return PARTS.reduce((total, part) => total + own[part] * this.#total[part], 0) / this.#time() ** 2 || 0;
  }
}
