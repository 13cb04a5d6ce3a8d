import { LRUCache } from 'lru-cache';
import { type Failure, type Handover, PROGRAMS_KEPT } from '../../core/protocol/messages.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { during } from '../activity.js';
import { CaseFailure } from '../case-failure.js';
import type { Context } from '../opencl/context.js';
import { type Compiled, Compiler } from './compile.js';

export interface Built extends Compiled {
  /** Nanoseconds. */
  buildTime: number;
  /** Whether it has run yet. Drivers put off part of a build until then. */
  launched: boolean;
}

/** Builds each program once, and keeps the most recently used, failed builds too. */
export class Programs {
  readonly #compiler: Compiler;
  /** It has no limit of its own, since a case may be using any number of programs. `trim` evicts them. */
  readonly #kept = new LRUCache<string, Built | Failure>({
    maxSize: Number.MAX_SAFE_INTEGER,
    sizeCalculation: () => 1,
  });

  constructor(context: Context, facts: DeviceFacts) {
    this.#compiler = new Compiler(context, facts);
  }

  /** A failure names lines, so it is not kept for the same code at other ones. */
  #entryFor({ key, source }: ProgramPlan): Built | Failure | undefined {
    return this.#kept.get(key) ?? this.#kept.get(`${key} ${source}`);
  }

  #keep({ key, source }: ProgramPlan, entry: Built | Failure): void {
    this.#kept.set('status' in entry ? `${key} ${source}` : key, entry);
  }

  has(plan: ProgramPlan): boolean {
    return this.#entryFor(plan) !== undefined;
  }

  build(plan: ProgramPlan): Built {
    const entry = this.#entryFor(plan) ?? this.buildUncached(plan);
    this.#keep(plan, entry);
    if ('status' in entry) throw new CaseFailure(entry);
    return entry;
  }

  /** Builds a program for another worker. */
  handOver(plan: ProgramPlan, withBinary: boolean): Handover | Failure {
    const built = this.buildUncached(plan);
    if ('status' in built) return built;
    const { program, launched: _, ...known } = built;
    const binary = withBinary ? program.binary() : undefined;
    program.release();
    return { ...known, binary };
  }

  /** Takes what another worker built. A binary that does not load is left, and the program is built when needed. */
  adopt(plan: ProgramPlan, handed: Handover | Failure): void {
    if (this.has(plan)) return;
    if ('status' in handed) {
      this.#keep(plan, handed);
      return;
    }
    const { binary, ...known } = handed;
    // The other worker has read the log already.
    const own = binary
      ? this.#compiler.load(binary, plan.options, 'a binary')
      : this.#compiler.compile({ ...plan, internal: true });
    if ('status' in own) return;
    this.#keep(plan, { ...known, program: 'program' in own ? own.program : own, launched: false });
  }

  /** Releases the programs that are over the limit. Call it only between cases, when no kernel is in use. */
  trim(): void {
    while (this.#kept.size > PROGRAMS_KEPT) {
      const oldest = this.#kept.pop();
      if (oldest && 'program' in oldest) oldest.program.release();
    }
  }

  /** The caller releases the program. */
  buildUncached(plan: ProgramPlan): Built | Failure {
    const start = performance.now();
    const compiled = during('builds', () => this.#compiler.compile(plan));
    const buildTime = Math.round((performance.now() - start) * 1e6);
    return 'status' in compiled ? compiled : { ...compiled, buildTime, launched: false };
  }
}
