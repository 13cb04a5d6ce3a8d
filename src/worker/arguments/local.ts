import type { Argument } from '../../core/protocol/arguments.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import type { Match, Slot } from './parameter.js';

type Local = OfKind<Argument, 'local'>;

export function match(argument: Local, { parameter, refuse }: Match): Argument {
  return parameter.space === 'local' ? argument : refuse('local memory');
}

export function set({ bytes }: Local, { kernel, index }: Slot): void {
  kernel.setLocal(index, bytes);
}
