import type { Argument } from '../../core/protocol/arguments.js';
import { type ElementType, isFloat, SCALARS, typeName } from '../../core/protocol/element.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import { encode, pageOf } from '../memory/pages.js';
import { declaredType, type Match, type Slot, setValue, takesValue } from './parameter.js';
import { requireSameLayout } from './struct.js';

type Typed = OfKind<Argument, 'typed'>;

/** A kernel may take the bits of 16-bit floats as `ushort`, and has no other type for a bfloat16. */
function isPassedAs({ scalar, width }: ElementType, declared: ElementType): boolean {
  const asBits = isFloat(scalar) && SCALARS[scalar].bytes === 2 && declared.scalar === 'ushort';
  return width === declared.width && (scalar === declared.scalar || asBits);
}

export function match(argument: Typed, against: Match): Argument {
  const { parameter, refuse } = against;
  const declared = declaredType(parameter);
  const fits =
    takesValue(parameter) && (!declared || (!argument.type.struct && isPassedAs(argument.type, declared)));
  if (!fits) refuse(`a ${typeName(argument.type)}`);
  requireSameLayout(argument.type, parameter.type, argument.at, against);
  return argument;
}

export function set({ at, type, values }: Typed, slot: Slot): void {
  setValue(slot, encode(pageOf(type.scalar, values), type), at, `a ${typeName(type)}`);
}
