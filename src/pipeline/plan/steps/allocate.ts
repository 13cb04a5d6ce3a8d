import { fail } from '../../../core/protocol/diagnostic.js';
import type { Allocate } from '../../../core/protocol/steps/allocate.js';
import { sharingMemory } from '../../../core/protocol/views.js';
import type { AllocateSpec } from '../../suite/steps/allocate.js';
import { allKnown } from '../bind/binder.js';
import { bufferOf, type StepContext } from './context.js';

export function bind(spec: AllocateSpec, context: StepContext): Allocate[] | undefined {
  const plans = allKnown(spec.buffers.map((buffer) => bufferOf(buffer, context)));
  const sharing = sharingMemory([...context.plans.values()].filter((plan) => plan !== undefined));
  const shared = plans?.find((plan) => sharing.includes(plan));
  if (shared)
    fail(
      context.base.at,
      `\`${shared.name}\` shares its memory with a view, and so cannot be allocated anew`,
    );
  return plans && [{ ...context.base, kind: 'allocate', buffers: plans.map(({ name }) => name) }];
}
