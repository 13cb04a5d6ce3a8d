import type { Argument } from '../../core/protocol/arguments.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import { skip } from '../case-failure.js';
import type { Match, Slot } from './parameter.js';

type Sampler = OfKind<Argument, 'sampler'>;

export function match(argument: Sampler, { parameter, refuse }: Match): Argument {
  return parameter.type === 'sampler_t' ? argument : refuse('a sampler');
}

export function set({ sampler }: Sampler, { kernel, index, session, resources }: Slot): void {
  if (!session.facts.images) skip('the kernel takes a sampler, and the device has no image support');
  const resource = session.context.createSampler(sampler);
  resources.push(resource);
  kernel.setResource(index, resource);
}
