// A driver that finds a program in its own cache may leave the log empty. So what a log says is kept on disk,
// and where that is missing too, NVIDIA's driver is made to compile again.

import { randomUUID } from 'node:crypto';
import { keep, recall } from '../../cache/user-cache.js';
import type { Context } from '../../opencl/context.js';
import { OpenCLError } from '../../opencl/errors.js';
import { Program } from '../../opencl/program.js';
import type { ProgramPlan } from '../../protocol/steps/launch.js';
import type { DeviceFacts } from '../../stored/device.js';
import { type CompilerNotes, hasAssemblerFacts, notesIn, ptxOf } from './compiler-notes.js';

/** A program that has been built, and the logs of the builds that made it. */
export interface Logged {
  program: Program;
  log: string;
  /** The text that the compiler was given, unless the program came from a binary. */
  source?: string;
}

const KIND = 'builds';

function isNvidia({ computeCapability }: DeviceFacts): boolean {
  return computeCapability !== undefined;
}

/** Asks NVIDIA's assembler to put each kernel's registers and spills into the log. */
export function withVerboseLog(options: string, device: DeviceFacts): string {
  return isNvidia(device) ? `${options} -cl-nv-verbose`.trim() : options;
}

function logOfBuilding(create: () => Program, options: string): string {
  let program: Program | undefined;
  try {
    program = create();
    program.build(options);
    return program.log();
  } catch (error) {
    if (error instanceof OpenCLError) return '';
    throw error;
  } finally {
    program?.release();
  }
}

/** A comment that the driver has never seen gets past its cache. */
function freshLog({ program, log, source }: Logged, context: Context, options: string): string {
  const comment = `\n// ${randomUUID()}\n`;
  const compiled =
    log || (source ? logOfBuilding(() => Program.fromSource(context, source + comment), options) : '');
  const ptx = hasAssemblerFacts(compiled) ? undefined : ptxOf(program.binary());
  if (!ptx) return compiled;
  return `${compiled}\n${logOfBuilding(() => Program.fromBinary(context, Buffer.from(comment + ptx, 'latin1')), options)}`;
}

export function notesOn(
  built: Logged,
  plan: ProgramPlan,
  context: Context,
  device: DeviceFacts,
): CompilerNotes {
  const key = [
    device.name,
    device.driver,
    plan.options,
    plan.target ?? '',
    plan.binary?.bytes ?? plan.source,
  ];
  const whole = isNvidia(device) ? hasAssemblerFacts(built.log) : built.log !== '';
  const kept = whole ? undefined : recall<CompilerNotes>(KIND, key);
  if (kept) return kept;
  const log =
    whole || !isNvidia(device) ? built.log : freshLog(built, context, withVerboseLog(plan.options, device));
  const notes = notesIn(log);
  if (isNvidia(device) || notes.warnings.length > 0) keep(KIND, key, notes);
  return notes;
}
