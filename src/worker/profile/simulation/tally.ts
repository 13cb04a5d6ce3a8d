// From the traces of a few work-groups to the counts of a whole run, line by line.

import { product, sum } from 'simple-statistics';
import type { AccessCounts, CountedWork, LineCounts, Simulation } from '../../../core/stored/profile.js';
import { groupsOf, type HeldLaunch } from '../held-launch.js';
import { type Cost, costsOf, functionName, isAccess } from './instruction-costs.js';
import type { Code, Instruction, Trace, TracedAccess } from './simulator.js';

const WARP = 32;
const SECTOR = 32;
const SPANNING = 8;
const SUMMED = [
  'bytes',
  'freshBytes',
  'freshSectors',
  'requests',
  'sectors',
  'leastSectors',
  'lines',
  'places',
  'repeats',
  'passes',
  'leastPasses',
] as const;

function add<K extends string>(totals: Partial<Record<K, number>>, key: K, amount: number): void {
  totals[key] = (totals[key] ?? 0) + amount;
}

/** The optimiser leaves merged instructions without a line. Each takes that of the nearest one before it, or else after. */
function placed(instructions: Instruction[]): Instruction[] {
  let known = instructions.find(({ line }) => line > 0);
  return instructions.map((each) => {
    if (each.line > 0) known = each;
    return { ...each, file: known?.file ?? '', line: known?.line ?? 0 };
  });
}

/**
 * Every further group is taken to touch as many new bytes as the simulated ones did. Neighbours may share more than those,
 * so the buffer's size is a limit, and so is the span of their addresses where they are many enough to show it.
 */
function touchedBy(launch: HeldLaunch, { groups, spans }: Trace, written: number): number {
  const others = product(groupsOf(launch)) - 1;
  const ofBuffers = launch.buffers.map(({ bytes: size }, buffer) => {
    const own = (all: Trace['spans']): number =>
      all.find((each) => each[0] === buffer && each[1] === written)?.[2] ?? 0;
    const [first = 0, ...later] = groups.map(({ touched }) => own(touched));
    const span = groups.length >= SPANNING ? (own(spans) * groups.length) / (groups.length - 2) : size;
    return Math.min(size, span, first + others * (later.length > 0 ? sum(later) / later.length : first));
  });
  return sum(ofBuffers);
}

/** The variance of the estimate of a launch's instructions. */
function varianceOf({ groups }: Trace, all: number): number {
  const counts = groups.map(({ instructions }) => instructions);
  const mean = sum(counts) / counts.length;
  const spread = sum(counts.map((count) => (count - mean) ** 2)) / Math.max(1, counts.length - 1);
  return (all * (all - counts.length) * spread) / counts.length;
}

/** A sampled loop skips the turns that would have used the rest of a sector. */
function withoutSkips(access: TracedAccess): TracedAccess {
  const { strides, size, freshBytes, freshSectors } = access;
  const step = Math.abs(strides.turn || SECTOR);
  const most = (freshBytes * Math.max(1, step / size)) / SECTOR;
  return step < SECTOR ? { ...access, freshSectors: Math.min(freshSectors, most) } : access;
}

/** Adds up the launches of one kernel. */
export class Tally {
  readonly #instructions: Instruction[];
  readonly #costs: Cost[];
  readonly #loopExits: Set<number>;
  /** The places of each block's instructions. */
  readonly #blocks: number[][] = [];
  readonly #traces: { launch: HeldLaunch; trace: Trace; items: number }[] = [];
  readonly #lines = new Map<string, LineCounts>();
  readonly #work: CountedWork = { operations: {}, moved: {}, touched: { read: 0, written: 0 } };

  constructor({ instructions, loopExits }: Code) {
    this.#instructions = placed(instructions);
    this.#costs = costsOf(instructions);
    this.#loopExits = new Set(loopExits);
    for (const [at, { block }] of instructions.entries()) {
      this.#blocks[block] ??= [];
      this.#blocks[block].push(at);
    }
  }

  /** `items` are those of all the launches that this one stands for. */
  add(launch: HeldLaunch, trace: Trace, items: number): void {
    this.#traces.push({ launch, trace, items });
  }

  #lineOf(instruction: number): LineCounts {
    const { file, line } = this.#instructions[instruction] as Instruction;
    const counts = this.#lines.get(`${line} ${file}`) ?? { file, line, cost: 0 };
    this.#lines.set(`${line} ${file}`, counts);
    return counts;
  }

  #countBlocks({ blocks, accesses }: Trace, scale: number): void {
    const accessing = new Set(accesses.flatMap((each) => (each.space === 'private' ? [] : each.instruction)));
    for (const { block, runs, issues, idle } of blocks) {
      const own = this.#blocks[block] ?? [];
      const promoting = new Set(own.filter((at) => this.#costs[at]?.promotes).map((at) => this.#lineOf(at)));
      let ofBlock = 0;
      for (const at of own) {
        const { cost: computing, operations, slow, doubles, barrier } = this.#costs[at] as Cost;
        const [line, cost] = [this.#lineOf(at), (computing + Number(accessing.has(at))) * issues * scale];
        ofBlock += cost;
        line.cost += cost;
        if (operations) add(this.#work.operations, operations[0], operations[1] * runs * scale);
        if (slow) line.slow = { ...line.slow, [slow]: (line.slow?.[slow] ?? 0) + cost };
        if (doubles && promoting.has(line)) add(line, 'promoted', cost);
        if (barrier) add(line, 'barriers', issues * scale);
      }
      for (const [branch, lost] of idle) {
        const line = this.#lineOf(this.#blocks[branch]?.at(-1) as number);
        line.idle ??= { cost: 0, wasted: 0, loop: false };
        line.idle.cost += ofBlock;
        line.idle.wasted += (ofBlock * lost) / issues;
        line.idle.loop ||= this.#loopExits.has(branch);
      }
    }
  }

  #countAccess(traced: TracedAccess, scale: number, groups: { sampled: number; all: number }): void {
    const { instruction, use, size, strides, targets } = traced;
    const line = this.#lineOf(instruction);
    if (traced.space === 'private') {
      if (use === 'load') add(line, 'privateBytes', traced.bytes * scale);
      return;
    }
    const space = functionName(this.#instructions[instruction] as Instruction).includes('_image')
      ? 'image'
      : traced.space;
    add(this.#work.moved, space, traced.bytes * scale);
    const keyOf = (each: Pick<AccessCounts, 'space' | 'use' | 'size' | 'strides'>): string =>
      `${[each.space, each.use, each.size, each.strides.x, each.strides.y]}`;
    const kind = { space, use, size, strides } as AccessCounts;
    line.accesses ??= [];
    const counts = line.accesses.find((each) => keyOf(each) === keyOf(kind)) ?? kind;
    if (counts === kind) line.accesses.push(counts);
    for (const count of SUMMED) add(counts, count, traced[count] * scale);
    if (use !== 'atomic' || space === 'local') return;
    // Where the simulated groups met at the same addresses, so do all the others.
    const shared = groups.sampled === 1 || traced.freshBytes >= 1.5 * targets * size;
    counts.targets = Math.max(
      counts.targets ?? 0,
      shared ? targets : (targets * groups.all) / groups.sampled,
    );
  }

  #isPartial(): boolean {
    const run = new Set(this.#traces.flatMap(({ trace }) => trace.blocks.map(({ block }) => block)));
    const missed = this.#instructions.some(
      (each, at) => !run.has(each.block) && (this.#costs[at]?.operations || isAccess(each)),
    );
    return missed || this.#traces.some(({ trace }) => trace.skewed);
  }

  /** `items` are those of all the kernel's launches. Call it once. */
  total(items: number): Simulation {
    const covered = sum(this.#traces.map((each) => each.items));
    let [groups, warps, instructions, variance] = [0, 0, 0, 0];
    for (const { launch, trace, items: own } of this.#traces) {
      const launches = (own * items) / covered / product(launch.global);
      const [all, sampled] = [product(groupsOf(launch)), trace.groups.length];
      const scale = (launches * all) / sampled;
      this.#countBlocks(trace, scale);
      for (const access of trace.accesses) this.#countAccess(withoutSkips(access), scale, { sampled, all });
      this.#work.touched.read += launches * touchedBy(launch, trace, 0);
      this.#work.touched.written += launches * touchedBy(launch, trace, 1);
      groups += sampled;
      warps += launches * all * Math.ceil(product(launch.local) / WARP);
      instructions += scale * sum(trace.groups.map((each) => each.instructions));
      variance += launches ** 2 * varianceOf(trace, all);
    }
    const lines = [...this.#lines.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
    const work = this.#traces.some(({ trace }) => trace.cut) ? undefined : this.#work;
    const rounded = JSON.stringify({ groups, warps, work, lines }, (_, value) =>
      typeof value === 'number' ? Math.round(value) : value,
    );
    const partial = this.#isPartial();
    // Groups that all did nothing say nothing of the others.
    const idle = partial && this.#traces.every(({ trace }) => trace.spans.length === 0);
    return {
      ...JSON.parse(rounded),
      error: idle ? 1 : Math.sqrt(variance) / instructions,
      partial,
    };
  }
}
