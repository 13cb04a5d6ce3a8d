import type { Allocate } from '../../../core/protocol/steps/allocate.js';
import type { AllocateSpec } from '../../suite/steps/allocate.js';
import { allKnown } from '../bind/binder.js';
import { bufferOf, type StepContext } from './context.js';

export function bind(spec: AllocateSpec, context: StepContext): Allocate[] | undefined {
  const plans = allKnown(spec.buffers.map((buffer) => bufferOf(buffer, context)));
  return plans && [{ ...context.base, kind: 'allocate', buffers: plans.map(({ name }) => name) }];
}
