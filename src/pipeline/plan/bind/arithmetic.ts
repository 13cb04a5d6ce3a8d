import { bytesOf } from '../../../core/protocol/element.js';
import type { BufferPlan } from '../../../core/protocol/job.js';
import { type Step, usageOf } from '../../../core/protocol/steps/index.js';

/**
 * What a benchmark that does not say so computes in. Halves in a buffer are mostly widened for arithmetic, and a
 * small buffer of doubles is mostly a total, so only the largest buffer of floats decides.
 */
export function likelyArithmetic(work: Record<string, number>, run: Step[], buffers: BufferPlan[]): string {
  if (work.flops === undefined) return 'int32';
  const { uses, open } = usageOf(run);
  const [largest] = buffers
    .filter(({ name, type }) => (open || uses.has(name)) && ['float', 'double'].includes(type.scalar))
    .sort((a, b) => bytesOf(b) - bytesOf(a));
  return largest?.type.scalar === 'double' ? 'fp64' : 'fp32';
}
