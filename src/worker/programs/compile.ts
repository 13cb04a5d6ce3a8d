// From a program's plan to a built program, or to the reason why there is none.

import type { Failure, Signature } from '../../core/protocol/messages.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Context } from '../opencl/context.js';
import { hasCode, OpenCLError } from '../opencl/errors.js';
import { Program } from '../opencl/program.js';
import { type Logged, notesOn, withVerboseLog } from './build-notes.js';
import { withoutForeignKernels } from './foreign-builtins.js';
import { hideAssembly, retarget } from './ptx-target.js';
import {
  isEmptied,
  lackOfDoubles,
  lackOfLocalMemory,
  oversizedKernels,
  refusalToCreate,
  withKernelsEmptied,
} from './refusals.js';
import { writtenParameters } from './written-parameters.js';

const ARGUMENT_INFO = '-cl-kernel-arg-info';
const NO_PARAMETERS = /(kernel\b[^;{}]*?\bvoid\s+\w+\s*\()\s*(?:void\s*)?\)/g;
/** The first errors of a log are the useful ones. */
const LOG_LIMIT = 8000;
const SPIRV_MAGIC = Buffer.from([0x03, 0x02, 0x23, 0x07]);

export interface Compiled {
  program: Program;
  kernels: Map<string, Signature>;
  /** The compiler's, without what the driver says of any program. */
  warnings?: string[];
}

interface BuildFailure extends Failure {
  /** The kernels that need too much local memory, if that is why. */
  oversized?: string[];
}

/** Gives parameters to the kernels that the driver left without. */
function describeFromText({ program, kernels }: Compiled, source: string): void {
  for (const [name, signature] of kernels) {
    if (signature.parameters || signature.count === 0) continue;
    const kernel = program.createKernel(name);
    signature.parameters = writtenParameters(source, name, signature.count, (at) => kernel.takesMemory(at));
    kernel.release();
  }
}

export class Compiler {
  readonly #context: Context;
  readonly #facts: DeviceFacts;

  constructor(context: Context, facts: DeviceFacts) {
    this.#context = context;
    this.#facts = facts;
  }

  /** The caller releases the program. */
  compile(plan: ProgramPlan): Compiled | Failure {
    const built = this.#programOf(plan);
    if ('status' in built) return built;
    const { program, kernels } = built;
    if (plan.internal) return { program, kernels };
    const notes = notesOn(built, plan, this.#context, this.#facts);
    for (const [name, compiler] of Object.entries(notes.kernels)) {
      const signature = kernels.get(name);
      if (signature) signature.compiler = compiler;
    }
    return { program, kernels, warnings: notes.warnings };
  }

  #programOf({ source, options, binary, target }: ProgramPlan): (Compiled & Logged) | Failure {
    if (target && this.#facts.computeCapability === undefined)
      return { status: 'skipped', message: `the PTX target ${target} needs NVIDIA's driver` };
    if (binary) {
      const { file, bytes } = binary;
      const program = this.load(target ? retarget(bytes, target) : bytes, options, file);
      return 'status' in program
        ? program
        : { program, kernels: this.#signatures(program), log: program.log() };
    }
    const text = target ? hideAssembly(source) : source;
    const first = this.#fromSource(text, options);
    if ('status' in first) return first;
    describeFromText(first, text);
    const log = first.program.log();
    if (!target) return { ...first, log, source: text };
    const ptx = retarget(first.program.binary(), target);
    first.program.release();
    const program = this.load(ptx, options, `the program for ${target}`);
    if ('status' in program) return program;
    // The first build's registers are those of a program without its assembly, so only its warnings count.
    return { program, kernels: first.kernels, log: `${log.replace(/^ptxas.*/gm, '')}\n${program.log()}` };
  }

  /** From a driver's binary, PTX or SPIR-V. `name` says in a message what it is. */
  load(bytes: Uint8Array, options: string, name: string): Program | Failure {
    const spirv = SPIRV_MAGIC.equals(bytes.subarray(0, SPIRV_MAGIC.length));
    if (spirv && !this.#context.takesSpirv())
      return { status: 'skipped', message: `${name} is SPIR-V, which the driver does not take` };
    const refusal = `the driver cannot load ${name}, which is damaged or was built for another device or driver`;
    try {
      return this.#build(Program[spirv ? 'fromSpirv' : 'fromBinary'](this.#context, bytes), options, refusal);
    } catch (error) {
      if (!(error instanceof OpenCLError)) throw error;
      return { status: 'error', message: `${refusal} (${error.code})` };
    }
  }

  #signatures(program: Program, source = ''): Map<string, Signature> {
    const signatureOf = (name: string): Signature => {
      try {
        const kernel = program.createKernel(name);
        const signature = { count: kernel.parameterCount(), parameters: kernel.parameters() };
        kernel.release();
        return signature;
      } catch (error) {
        if (!(error instanceof OpenCLError)) throw error;
        return { count: 0, refusal: refusalToCreate(name, error, source, this.#facts) };
      }
    };
    const names = program.kernelNames().filter((name) => !isEmptied(name));
    return new Map(names.map((name) => [name, signatureOf(name)]));
  }

  /** Where some kernels need too much local memory, or names that the compiler lacks, the others are built without them. */
  #fromSource(source: string, options: string): Compiled | Failure {
    const whole = this.#described(source, options);
    if (!('status' in whole)) return whole;
    const { oversized = [], ...failure } = whole;
    const foreign = withoutForeignKernels(source, failure.message);
    const emptied = oversized.length > 0 ? withKernelsEmptied(source, oversized) : foreign?.source;
    const rest = emptied ? this.#fromSource(emptied, options) : failure;
    if ('status' in rest) return failure;
    for (const name of foreign?.kernels ?? []) rest.kernels.set(name, { count: 0, refusal: failure });
    for (const name of oversized)
      rest.kernels.set(name, { count: 0, refusal: lackOfLocalMemory([name], this.#facts) });
    return rest;
  }

  #described(source: string, options: string): Compiled | BuildFailure {
    const signatures = (program: Program): Map<string, Signature> => this.#signatures(program, source);
    const build = (text: string, ...more: string[]): Program | BuildFailure =>
      this.#build(
        Program.fromSource(this.#context, text),
        [options, ...more].join(' ').trim(),
        'the build failed',
      );
    const described = build(source, ARGUMENT_INFO);
    if (!('status' in described)) return { program: described, kernels: signatures(described) };
    if (!/ptxas.*syntax error/s.test(described.message)) return described;

    // NVIDIA cannot describe a program that has a kernel without parameters. So the program is built
    // undescribed, and a twin in which that kernel has a parameter is built for the description.
    const program = build(source);
    if ('status' in program) return program;
    const kernels = signatures(program);
    if ([...kernels.values()].every(({ count }) => count === 0)) return { program, kernels };
    const twin = build(source.replace(NO_PARAMETERS, '$1int unused)'), ARGUMENT_INFO);
    if ('status' in twin) return { program, kernels };
    for (const [name, { parameters }] of signatures(twin)) {
      const signature = kernels.get(name);
      if (signature?.count) signature.parameters ??= parameters;
    }
    twin.release();
    return { program, kernels };
  }

  #build(program: Program, options: string, summary: string): Program | BuildFailure {
    try {
      program.build(withVerboseLog(options, this.#facts));
      return program;
    } catch (error) {
      const badOptions = hasCode(error, 'CL_INVALID_BUILD_OPTIONS', 'CL_INVALID_COMPILER_OPTIONS');
      if (!badOptions && !hasCode(error, 'CL_BUILD_PROGRAM_FAILURE', 'CL_INVALID_BINARY')) throw error;
      const log = program.log();
      program.release();
      return this.#explain(log, badOptions ? `the driver refuses the build options \`${options}\`` : summary);
    }
  }

  #explain(log: string, summary: string): BuildFailure {
    const oversized = oversizedKernels(log);
    if (oversized.length > 0) return { ...lackOfLocalMemory(oversized, this.#facts), oversized };
    const message = log ? `${summary}:\n${log.slice(0, LOG_LIMIT)}` : summary;
    return lackOfDoubles(log, this.#facts) ?? { status: 'error', message };
  }
}
