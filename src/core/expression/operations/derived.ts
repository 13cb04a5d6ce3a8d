// Buffers that are computed from others: a field of structs, `sort(a)` and `cumsum(a)`.

import { isFloat, SCALARS, type ScalarName, sizeOf } from '../../protocol/element.js';
import { countOf, fullName } from '../../protocol/struct.js';
import { constant, type Term } from '../compiler/term.js';
import { faultAt, type Span, suggest } from '../fault.js';
import type { BufferValue, Derivation } from '../scope.js';

function times(term: Term, factor: number): Term {
  return term.constant === undefined ? term : constant(BigInt(term.constant) * BigInt(factor));
}

export function fieldOf(buffer: BufferValue, name: string, at: Span): BufferValue {
  const field = buffer.field ? `${buffer.field}.${name}` : name;
  if (buffer.untyped) return { ...buffer, field };
  const { struct } = buffer.type;
  if (!struct)
    throw faultAt(
      at,
      `\`${fullName(buffer)}\` holds no structs, so it has no field \`${name}\``,
      'an index counts components: `a[4 * k + 1]` is the `y` of element k',
    );
  const names = struct.members.map((member) => member.name);
  const member = struct.members[names.indexOf(name)];
  if (!member)
    throw faultAt(
      at,
      `\`${struct.name}\` has no field \`${name}\``,
      suggest(name, names) ?? `it has ${names.join(', ')}`,
    );
  const { type } = member;
  const elements = times(buffer.count, countOf(member));
  return { ...buffer, field, type, count: times(elements, type.width), bytes: times(elements, sizeOf(type)) };
}

/** A struct has no components of its own. */
export function requireComponents(buffer: BufferValue, at: Span): void {
  const [first] = buffer.type.struct?.members ?? [];
  const name = fullName(buffer);
  if (first)
    throw faultAt(
      at,
      `\`${name}\` holds structs, which are read by field`,
      `write \`${name}.${first.name}[i]\``,
    );
}

/** The type in which running sums are kept. */
export function sumType(scalar: ScalarName): ScalarName {
  if (isFloat(scalar)) return 'double';
  return SCALARS[scalar].signed ? 'long' : 'ulong';
}

export function derive(buffer: BufferValue, derivation: Derivation, at: Span): BufferValue {
  requireComponents(buffer, at);
  return { ...buffer, derived: [...(buffer.derived ?? []), derivation] };
}
