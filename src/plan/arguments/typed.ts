import type { Argument } from '../../protocol/arguments.js';
import { fail } from '../../protocol/diagnostic.js';
import { layoutOf, typeName } from '../../protocol/element.js';
import type { TypedSpec } from '../../suite/arguments/typed.js';
import { allKnown, type Binder } from '../bind/binder.js';
import { bindScalar } from '../bind/values.js';

export function bind(spec: TypedSpec, binder: Binder): Argument | undefined {
  const { at } = spec.type;
  const type = binder.type(spec.type);
  const values = allKnown(spec.values.map((value) => bindScalar(binder, value, type?.scalar)));
  if (!type || !values) return undefined;
  const { components } = layoutOf(type);
  if (values.length !== 1 && values.length !== components)
    fail(at, `a ${typeName(type)} takes one value or ${components}, but is given ${values.length}`);
  return {
    at,
    kind: 'typed',
    type,
    values: values.length === 1 ? Array(components).fill(values[0]) : values,
  };
}
