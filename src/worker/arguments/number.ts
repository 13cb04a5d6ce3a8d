import { convert } from '../../expression/evaluate.js';
import type { Argument } from '../../protocol/arguments.js';
import { layoutOf } from '../../protocol/element.js';
import type { OfKind } from '../../protocol/kinds.js';
import { declaredType, type Match } from './parameter.js';

/** A plain number becomes a value of the type that the kernel declares. */
export function match({ at, value }: OfKind<Argument, 'number'>, { parameter, refuse }: Match): Argument {
  const type = declaredType(parameter) ?? refuse(`the number ${value}`);
  const converted = convert(value, type.scalar);
  if (typeof converted === 'string') return refuse(converted);
  return { at, kind: 'typed', type, values: Array(layoutOf(type).components).fill(converted) };
}
