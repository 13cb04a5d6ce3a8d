import type { Context } from '../../opencl/context.js';
import { hasCode } from '../../opencl/errors.js';
import { type Parameter, Program } from '../../opencl/program.js';
import { type Failure, PROGRAMS_KEPT } from '../../protocol/messages.js';
import type { ProgramPlan } from '../../protocol/steps/launch.js';
import type { DeviceFacts } from '../../stored/device.js';
import { during } from '../activity.js';
import { CaseFailure } from '../case-failure.js';

const ARGUMENT_INFO = '-cl-kernel-arg-info';
const NO_PARAMETERS = /(kernel\b[^;{}]*?\bvoid\s+\w+\s*\()\s*(?:void\s*)?\)/g;
/** The first errors of a log are the useful ones. */
const LOG_LIMIT = 8000;

export interface Signature {
  count: number;
  /** Absent where the driver does not tell. */
  parameters?: Parameter[];
}

export interface Built {
  program: Program;
  kernels: Map<string, Signature>;
  /** Nanoseconds. */
  buildTime: number;
  /** Whether it has run yet. Drivers put off part of a build until then. */
  launched: boolean;
}

function signatures(program: Program): Map<string, Signature> {
  return new Map(
    program.kernelNames().map((name) => {
      const kernel = program.createKernel(name);
      const signature = { count: kernel.parameterCount(), parameters: kernel.parameters() };
      kernel.release();
      return [name, signature];
    }),
  );
}

/** Builds each program once, and keeps the most recently used, failed builds too. */
export class Programs {
  readonly #context: Context;
  readonly #facts: DeviceFacts;
  readonly #kept = new Map<string, Built | Failure>();

  constructor(context: Context, facts: DeviceFacts) {
    this.#context = context;
    this.#facts = facts;
  }

  has({ key }: ProgramPlan): boolean {
    return this.#kept.has(key);
  }

  build(plan: ProgramPlan): Built {
    const entry = this.#kept.get(plan.key) ?? during('builds', () => this.buildUncached(plan));
    this.#kept.delete(plan.key);
    this.#kept.set(plan.key, entry);
    if ('status' in entry) throw new CaseFailure(entry);
    return entry;
  }

  /** Releases the programs that are over the limit. Call it only between cases, when no kernel is in use. */
  trim(): void {
    for (const [key, oldest] of this.#kept) {
      if (this.#kept.size <= PROGRAMS_KEPT) break;
      if ('program' in oldest) oldest.program.release();
      this.#kept.delete(key);
    }
  }

  /** The caller releases the program. */
  buildUncached({ source, options }: ProgramPlan): Built | Failure {
    const start = performance.now();
    let program = this.#compile(source, `${options} ${ARGUMENT_INFO}`);
    let described: Program | Failure | undefined;
    if ('status' in program && /ptxas.*syntax error/s.test(program.message)) {
      // NVIDIA cannot describe a program that has a kernel without parameters. So the program is built
      // undescribed, and a twin in which that kernel has a parameter is built for the description.
      program = this.#compile(source, options);
      described = this.#compile(
        source.replace(NO_PARAMETERS, '$1int unused)'),
        `${options} ${ARGUMENT_INFO}`,
      );
    }
    const buildTime = Math.round((performance.now() - start) * 1e6);
    const twin = described instanceof Program ? signatures(described) : undefined;
    if (described instanceof Program) described.release();
    if ('status' in program) return program;
    const kernels = signatures(program);
    for (const [name, signature] of kernels) {
      if (signature.count > 0) signature.parameters ??= twin?.get(name)?.parameters;
    }
    return { program, kernels, buildTime, launched: false };
  }

  #compile(source: string, options: string): Program | Failure {
    const program = new Program(this.#context, source);
    try {
      program.build(options);
      return program;
    } catch (error) {
      const badOptions = hasCode(error, 'CL_INVALID_BUILD_OPTIONS', 'CL_INVALID_COMPILER_OPTIONS');
      if (!badOptions && !hasCode(error, 'CL_BUILD_PROGRAM_FAILURE', 'CL_INVALID_BINARY')) throw error;
      const log = program.log().slice(0, LOG_LIMIT);
      program.release();
      return this.#explain(
        log,
        badOptions ? `the driver refuses the build options \`${options.trim()}\`` : 'the build failed',
      );
    }
  }

  #explain(log: string, summary: string): Failure {
    if (!this.#facts.doubles && /\bdouble|cl_khr_fp64/.test(log)) {
      return { status: 'skipped', message: 'the kernel uses doubles, which the device does not support' };
    }
    if (/too much shared data|local memory (limit|size).* exceed/i.test(log)) {
      return {
        status: 'skipped',
        message: `the kernel needs more local memory than the device's ${this.#facts.localMemory} bytes`,
      };
    }
    return { status: 'error', message: `${summary}:\n${log}` };
  }
}
