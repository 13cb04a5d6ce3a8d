// A driver that finds a program in its own cache may leave the log empty, as NVIDIA's does, or give the log of a
// program with other file names and line numbers, as PoCL does. Such a driver is made to compile again, and what
// the log then says is kept on disk.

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

/** PoCL's cache ignores comments, but not an option that it has never seen. */
function logPastCache({ log, source }: Logged, context: Context, options: string): string {
  const unseen = `${options} -DBUILD_${randomUUID().replaceAll('-', '')}`.trim();
  return source ? logOfBuilding(() => Program.fromSource(context, source), unseen) : log;
}

/** A comment that NVIDIA's driver has never seen gets past its cache. */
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
  const found = notesIn(built.log);
  const kept = (notes: CompilerNotes): CompilerNotes => {
    keep(KIND, key, notes);
    return notes;
  };
  if (isNvidia(device)) {
    if (hasAssemblerFacts(built.log)) return kept(found);
    const options = withVerboseLog(plan.options, device);
    return recall<CompilerNotes>(KIND, key) ?? kept(notesIn(freshLog(built, context, options)));
  }
  if (built.log === '') return recall<CompilerNotes>(KIND, key) ?? found;
  if (found.warnings.length === 0) return found;
  // The log is part of this key because an edit to a header changes it, and not the source.
  const checked = recall<CompilerNotes>(KIND, [...key, built.log]);
  if (checked) return checked;
  const notes = notesIn(logPastCache(built, context, plan.options));
  keep(KIND, [...key, built.log], notes);
  return kept(notes);
}
