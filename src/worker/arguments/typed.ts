import { hasCode } from '../../opencl/errors.js';
import type { Argument } from '../../protocol/arguments.js';
import { fail } from '../../protocol/diagnostic.js';
import { typeName } from '../../protocol/element.js';
import type { OfKind } from '../../protocol/kinds.js';
import { encode, pageOf } from '../memory/pages.js';
import { declaredType, type Match, type Slot, takesValue } from './parameter.js';

type Typed = OfKind<Argument, 'typed'>;

export function match(argument: Typed, { parameter, refuse }: Match): Argument {
  const declared = declaredType(parameter);
  const fits = takesValue(parameter) && (!declared || typeName(declared) === typeName(argument.type));
  return fits ? argument : refuse(`a ${typeName(argument.type)}`);
}

export function set({ at, type, values }: Typed, { kernel, index, label }: Slot): void {
  try {
    kernel.setValue(index, encode(pageOf(type.scalar, values), type));
  } catch (error) {
    if (!hasCode(error, 'CL_INVALID_ARG_SIZE')) throw error;
    fail(at, `${label} does not have the size of a ${typeName(type)}`);
  }
}
