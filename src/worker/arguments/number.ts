import { convert } from '../../core/expression/evaluate.js';
import type { Argument } from '../../core/protocol/arguments.js';
import { layoutOf } from '../../core/protocol/element.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import { layoutOfType } from '../programs/type-layout.js';
import { type Match, takesValue } from './parameter.js';

/** A plain number becomes a value of the type that the kernel declares, through any typedef. */
export function match(
  { at, value }: OfKind<Argument, 'number'>,
  { parameter, session, program, refuse }: Match,
): Argument {
  const layout = takesValue(parameter) ? layoutOfType(session, program, parameter.type) : undefined;
  const type = layout?.element ?? refuse(`the number ${value}`);
  const converted = convert(value, type.scalar);
  if (typeof converted === 'string')
    return refuse(converted, `give a number that \`${type.scalar}\` can hold`);
  return { at, kind: 'typed', type, values: Array(layoutOf(type).components).fill(converted) };
}
