// The fill of a buffer of structs: one for each field.

import { suggest } from '../../../core/expression/fault.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import type { Struct } from '../../../core/protocol/element.js';
import { sourcesOf } from '../../../core/protocol/fills.js';
import { type Field, fieldsOf } from '../../../core/protocol/struct.js';
import type { FieldsSpec } from '../../suite/fills/fields.js';
import { type FillSpec, givesLength } from '../../suite/fills/index.js';
import type { Named } from '../../suite/model-parts.js';
import { allKnown, type Binder } from '../bind/binder.js';
import type { FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';

type BindFill = (spec: FillSpec, binder: Binder, target: FillTarget) => BoundFill | undefined;

/** The fills that are written, by the whole path of what they fill. An empty path is the whole struct. */
function entriesOf({ fields }: FieldsSpec, prefix = ''): (Named & { fill: FillSpec })[] {
  return fields.flatMap(({ name, at, fill }) =>
    fill.kind === 'fields' ? entriesOf(fill, `${prefix}${name}.`) : [{ name: prefix + name, at, fill }],
  );
}

/** A fill of a nested struct applies to each of its fields. */
function assign(spec: FieldsSpec, struct: Struct): (Named & { field: Field; fill: FillSpec })[] {
  const [all, taken] = [fieldsOf(struct), new Set<Field>()];
  return entriesOf(spec).flatMap(({ name, at, fill }) => {
    const fields = all.filter(({ path }) => name === '' || `${path}.`.startsWith(`${name}.`));
    const paths = all.map(({ path }) => path);
    if (fields.length === 0)
      fail(
        at,
        `\`${struct.name}\` has no field \`${name}\``,
        suggest(name, paths) ?? `it has ${paths.join(', ')}`,
      );
    if (fields.length > 1 && givesLength(fill))
      fail(
        at,
        `a ${fill.kind} cannot fill several fields at once`,
        'give each its own, as in `fill: { fields: { … } }`',
      );
    return fields.map((field) => {
      if (taken.size === taken.add(field).size) fail(at, `\`${field.path}\` is filled twice`, 'keep one');
      return { name, at, field, fill };
    });
  });
}

export function bind(
  spec: FieldsSpec,
  binder: Binder,
  target: FillTarget,
  bindFill: BindFill,
): BoundFill | undefined {
  const { type, count } = target;
  const struct = type?.struct;
  if (!struct) {
    if (type)
      binder.shared.faults.add(
        spec.at,
        '`fields` fills only a buffer of structs',
        'declare its type under `structs`',
      );
    else for (const { fill } of entriesOf(spec)) bindFill(fill, binder, {});
    return undefined;
  }
  return binder.attempt((): BoundFill | undefined => {
    let length = count && count / struct.size;
    const assigned = assign(spec, struct);
    // A list or a file may have to give the length that a formula needs.
    assigned.sort((a, b) => Number(givesLength(b.fill)) - Number(givesLength(a.fill)));
    const bound = assigned.map(({ field: { path, scalar, offsets }, fill, at }) => {
      const width = offsets.length;
      const own = bindFill(fill, binder, {
        scalar,
        type: { scalar, width },
        count: length && length * width,
      });
      const { data } = own ?? {};
      if (data && !target.sized) length ??= Math.ceil(data.count / width);
      if (data && length && (data.repeats ? data.count > length * width : data.count !== length * width))
        fail(
          at,
          `the ${fill.kind} that fills \`${path}\` has ${data.count} components, but that field has ${length * width}`,
        );
      return own && { path, ...own };
    });
    const fields = allKnown(bound);
    if (!fields || !length) return undefined;
    return {
      fill: {
        kind: 'fields',
        fields: fields.map(({ path, fill }) => [path, fill]),
        reads: [...new Set(fields.flatMap(({ fill }) => sourcesOf(fill)))],
      },
      data: { count: length * struct.size, repeats: false },
      warnings: fields.flatMap(({ warnings = [] }) => warnings),
    };
  });
}
