import type { Argument } from '../../core/protocol/arguments.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import type { Allocations } from '../memory/allocations.js';
import * as buffer from './buffer.js';
import * as local from './local.js';
import * as none from './null.js';
import * as number from './number.js';
import type { Match, Slot } from './parameter.js';
import * as sampler from './sampler.js';
import * as typed from './typed.js';

interface ArgumentKind<A> {
  /** Checks it against the kernel's parameter, and gives it with its type or access filled in. */
  match(argument: A, match: Match): Argument;
  /** Sets it on the kernel, once after the build. */
  set?(argument: A, slot: Slot): void;
  /** Sets it on the kernel whenever the case's buffers have been allocated. */
  attach?(argument: A, slot: Slot, memory: Allocations): void;
}

const KINDS: { [K in Argument['kind']]: ArgumentKind<OfKind<Argument, K>> } = {
  buffer,
  null: none,
  number,
  typed,
  local,
  sampler,
};

export function kindOf({ kind }: Argument): ArgumentKind<Argument> {
  return KINDS[kind];
}
