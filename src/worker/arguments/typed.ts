import type { Argument } from '../../protocol/arguments.js';
import { typeName } from '../../protocol/element.js';
import type { OfKind } from '../../protocol/kinds.js';
import { encode, pageOf } from '../memory/pages.js';
import { declaredType, type Match, type Slot, setValue, takesValue } from './parameter.js';
import { requireSameLayout } from './struct.js';

type Typed = OfKind<Argument, 'typed'>;

export function match(argument: Typed, against: Match): Argument {
  const { parameter, refuse } = against;
  const declared = declaredType(parameter);
  const fits = takesValue(parameter) && (!declared || typeName(declared) === typeName(argument.type));
  if (!fits) refuse(`a ${typeName(argument.type)}`);
  requireSameLayout(argument.type, parameter.type, argument.at, against);
  return argument;
}

export function set({ at, type, values }: Typed, slot: Slot): void {
  setValue(slot, encode(pageOf(type.scalar, values), type), at, `a ${typeName(type)}`);
}
