// Tells cases that build the same programs and launch them alike, whatever their parameters say.

import { createHash } from 'node:crypto';
import { type Expression, spell } from '../../core/protocol/expression.js';
import type { Job } from '../../core/protocol/job.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import { during } from '../activity.js';
import { meaningOf } from '../memory/buffer-scope.js';
import type { Session } from '../session.js';
import { once } from '../steps/once.js';
import { ptxOf } from './compiler-notes.js';
import type { Built } from './program-cache.js';
import { IN_OPTIONS, withoutUnusedValues } from './unused-defines.js';

const codes = new WeakMap<Built, string>();

function hashOf(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 16);
}

/** NVIDIA's PTX holds nothing but the code. The options count too, since they also steer its assembler. */
function hashCode(plan: ProgramPlan, { program }: Built, { context, facts }: Session): string {
  const ptx = facts.computeCapability === undefined ? undefined : ptxOf(program.binary());
  const compiled = ptx ?? plan.binary?.bytes;
  if (compiled) return hashOf(compiled, plan.options.replace(IN_OPTIONS, ''));
  const { source, options } = withoutUnusedValues(plan, context, facts);
  return hashOf(source, options, plan.target ?? '');
}

function codeOf(plan: ProgramPlan, session: Session): string {
  const built = session.programs.build(plan);
  const code = codes.get(built) ?? during('builds', () => hashCode(plan, built, session));
  codes.set(built, code);
  return code;
}

/** A hash of all that the timed runs depend on. `job` has every argument explicit. */
export function fingerprintOf(job: Job, session: Session): string {
  // The iterations of a loop share their steps, so each is hashed once.
  const hashStep = once((step: object): string => hashOf(JSON.stringify(step, write)));
  const write = (name: string, value: unknown): unknown => {
    if (name === 'setup' || name === 'run' || name === 'steps') return (value as object[]).map(hashStep);
    if (name === 'program') return codeOf(value as ProgramPlan, session);
    if (name === 'expression') return meaningOf([value as Expression], job);
    // A step's place in the suite changes nothing that it does.
    if (name === 'at') return undefined;
    // JSON has no large integers, and no spelling for NaN or −0.
    return typeof value === 'bigint' || typeof value === 'number' ? spell(value) : value;
  };
  const { buffers, setup, run, timer, batch, cache, warmup } = job;
  return hashOf(JSON.stringify({ buffers, setup, run, timer, batch, cache, warmup }, write));
}
