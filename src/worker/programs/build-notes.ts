// A driver that finds a program in its own cache may leave the log empty, as NVIDIA's does, or give the log of a
// program with other file names and line numbers, as PoCL does. Such a driver is made to compile again, and what
// the log then says is kept on disk.

import { randomUUID } from 'node:crypto';
import { type CacheKey, keep, recall } from '../../core/cache/user-cache.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Context } from '../opencl/context.js';
import { OpenCLError } from '../opencl/errors.js';
import { Program } from '../opencl/program.js';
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
function rebuildWithNewOption({ log, source }: Logged, context: Context, options: string): string {
  const unseen = `${options} -DBUILD_${randomUUID().replaceAll('-', '')}`.trim();
  return source ? logOfBuilding(() => Program.fromSource(context, source), unseen) : log;
}

/** A comment that NVIDIA's driver has never seen gets past its cache. */
function rebuildWithNewComment({ program, log, source }: Logged, context: Context, options: string): string {
  const comment = `\n// ${randomUUID()}\n`;
  const compiled =
    log || (source ? logOfBuilding(() => Program.fromSource(context, source + comment), options) : '');
  const ptx = hasAssemblerFacts(compiled) ? undefined : ptxOf(program.binary());
  if (!ptx) return compiled;
  return `${compiled}\n${logOfBuilding(() => Program.fromBinary(context, Buffer.from(comment + ptx, 'latin1')), options)}`;
}

/** NVIDIA's log is complete only with the assembler's facts. `rebuild` gives a complete one. */
function notesFromNvidia(log: string, key: CacheKey, rebuild: () => string): CompilerNotes {
  const whole = hasAssemblerFacts(log);
  const kept = whole ? undefined : recall<CompilerNotes>(KIND, key);
  if (kept) return kept;
  const notes = notesIn(whole ? log : rebuild());
  keep(KIND, key, notes);
  return notes;
}

/** Another driver's warnings may be those of a different file. `rebuild` gives a log of this one. */
function notesFromOthers(log: string, key: CacheKey, rebuild: () => string): CompilerNotes {
  const found = notesIn(log);
  if (log === '') return recall<CompilerNotes>(KIND, key) ?? found;
  if (found.warnings.length === 0) return found;
  // An edit to a header changes the log, and not the source.
  const keyWithLog = [...key, log];
  const kept = recall<CompilerNotes>(KIND, keyWithLog);
  if (kept) return kept;
  const notes = notesIn(rebuild());
  for (const each of [keyWithLog, key]) keep(KIND, each, notes);
  return notes;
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
  return isNvidia(device)
    ? notesFromNvidia(built.log, key, () =>
        rebuildWithNewComment(built, context, withVerboseLog(plan.options, device)),
      )
    : notesFromOthers(built.log, key, () => rebuildWithNewOption(built, context, plan.options));
}
