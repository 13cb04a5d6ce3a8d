import type { Argument } from '../../core/protocol/arguments.js';
import type { Match, Slot } from './parameter.js';

export function match(argument: Argument, { parameter: { space, type }, refuse }: Match): Argument {
  return (space === 'global' || space === 'constant') && !type.startsWith('image')
    ? argument
    : refuse('`null`');
}

export function set(_: unknown, { kernel, index }: Slot): void {
  kernel.setValue(index, BigUint64Array.of(0n));
}
