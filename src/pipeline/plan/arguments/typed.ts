import { setFloat16 } from '@petamoriken/float16';
import { suggest } from '../../../core/expression/fault.js';
import type { Argument } from '../../../core/protocol/arguments.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import {
  type ElementType,
  type Member,
  SCALARS,
  type ScalarName,
  type Struct,
  sizeOf,
  typeName,
} from '../../../core/protocol/element.js';
import type { Expression, Scalar } from '../../../core/protocol/expression.js';
import { countOf } from '../../../core/protocol/struct.js';
import type { TypedSpec, ValueSpec } from '../../suite/arguments/typed.js';
import { allKnown, type Binder } from '../bind/binder.js';
import { bindScalar } from '../bind/values.js';

/** One component of a value: where it lies, and what it is. */
interface Component {
  offset: number;
  scalar: ScalarName;
  expression: Expression;
}

/** The numbers and the structs in a value, in order, however its lists nest. */
function itemsOf(value: ValueSpec): ValueSpec[] {
  return 'items' in value ? value.items.flatMap(itemsOf) : [value];
}

function componentsOfStruct(value: ValueSpec, struct: Struct, offset: number): Component[] {
  const names = struct.members.map(({ name }) => name);
  const given = 'members' in value ? value.members : undefined;
  for (const { name, at } of given ?? [])
    if (!names.includes(name))
      fail(
        at,
        `\`${struct.name}\` has no field \`${name}\``,
        suggest(name, names) ?? `it has ${names.join(', ')}`,
      );
  return struct.members.flatMap((member) => {
    const own = given ? given.find(({ name }) => name === member.name)?.value : value;
    if (!own)
      fail(value.at, `this \`${struct.name}\` has no value for \`${member.name}\``, 'give every field one');
    return componentsOf(own, { ...member, offset: offset + member.offset });
  });
}

/** One item serves for all that a vector, an array or a struct holds. */
function componentsOf(value: ValueSpec, member: Omit<Member, 'name'>): Component[] {
  const { type, dimensions, offset } = member;
  const { scalar, width, struct } = type;
  const [items, count] = [itemsOf(value), countOf(member) * width];
  const name = typeName(type) + dimensions.map((size) => `[${size}]`).join('');
  if (items.length !== 1 && items.length !== count)
    fail(
      value.at,
      `a ${name} takes one value${count > 1 ? ` or ${count}` : ''}, but is given ${items.length}`,
      struct && `write a struct as a map, as in \`{ ${struct.members[0]?.name}: 1, … }\``,
    );
  return Array.from({ length: count }, (_, place) => {
    const item = (items[place] ?? items[0]) as ValueSpec;
    const start = offset + Math.floor(place / width) * sizeOf(type) + (place % width) * SCALARS[scalar].bytes;
    if (struct) return componentsOfStruct(item, struct, start);
    if (!('number' in item)) fail(item.at, `a ${name} has no fields`, 'give it a number, or a list of them');
    return [{ offset: start, scalar, expression: item.number }];
  }).flat();
}

function bytesOf(type: ElementType, components: Component[], values: Scalar[]): number[] {
  const bytes = Buffer.alloc(sizeOf(type));
  for (const [place, { offset, scalar }] of components.entries()) {
    const value = values[place] as Scalar;
    if (scalar === 'half')
      setFloat16(new DataView(bytes.buffer, bytes.byteOffset), offset, Number(value), true);
    else if (scalar === 'bfloat16')
      bytes.set(new Uint8Array(Float32Array.of(Number(value)).buffer, 2), offset);
    else if (scalar === 'float') bytes.writeFloatLE(Number(value), offset);
    else if (scalar === 'double') bytes.writeDoubleLE(Number(value), offset);
    else
      for (let byte = 0; byte < SCALARS[scalar].bytes; byte++)
        bytes[offset + byte] = Number((BigInt(value) >> BigInt(8 * byte)) & 255n);
  }
  return [...bytes];
}

function expressionsIn(value: ValueSpec): Expression[] {
  if ('number' in value) return [value.number];
  return ('items' in value ? value.items : value.members.map((member) => member.value)).flatMap(
    expressionsIn,
  );
}

export function bind(spec: TypedSpec, binder: Binder): Argument | undefined {
  const type = binder.type(spec.type);
  if (!type) {
    for (const expression of expressionsIn(spec.value)) binder.number(expression);
    return undefined;
  }
  const components = componentsOf(spec.value, { type, dimensions: [], offset: 0 });
  const values = allKnown(components.map(({ expression, scalar }) => bindScalar(binder, expression, scalar)));
  return (
    values && {
      at: spec.type.at,
      kind: 'typed',
      type,
      values: type.struct ? bytesOf(type, components, values) : values,
    }
  );
}
