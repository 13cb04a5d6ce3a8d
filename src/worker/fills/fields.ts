// A buffer of structs. Each field is filled as a buffer of its own would be, and padding is zeros.

import type { PageWriter } from '../../core/expression/fill.js';
import { PAGE } from '../../core/expression/scope.js';
import type { Struct } from '../../core/protocol/element.js';
import type { FieldsFill, Fill } from '../../core/protocol/fills.js';
import { arrayOf, type Field, fieldsOf, fullName, wordsOf } from '../../core/protocol/struct.js';
import type { Allocation } from '../memory/allocations.js';
import { copyInto, PAGE_CLASSES, pack } from '../memory/pages.js';
import type { HostContext } from './context.js';

/** How any fill is computed and named. */
export interface Fills {
  writerFor(fill: Fill, target: Allocation, context: HostContext): PageWriter;
  contentsName(fill: Fill, target: Allocation, context: HostContext): string | undefined;
}

/** A field as the target of a fill. Its name gives it random data of its own. */
function fieldTarget(target: Allocation, { path }: Field): Allocation {
  const { plan } = target;
  return {
    ...target,
    plan: { ...plan, ...arrayOf(plan, path), name: fullName({ name: plan.name, field: path }) },
  };
}

function partsOf(
  { fields }: FieldsFill,
  target: Allocation,
): { field: Field; fill: Fill; target: Allocation }[] {
  const fills = new Map(fields);
  return fieldsOf(target.plan.type.struct as Struct).map((field) => ({
    field,
    fill: fills.get(field.path) ?? { kind: 'poison' },
    target: fieldTarget(target, field),
  }));
}

function scatter(components: Uint8Array, field: Field, records: ArrayBuffer): void {
  const { Words, stride, places } = wordsOf(field);
  const from = new Words(components.buffer as ArrayBuffer, components.byteOffset);
  const to = new Words(records);
  for (let record = 0, at = 0; record < to.length; record += stride)
    for (let place = 0; place < places.length; place++)
      to[record + (places[place] as number)] = from[at++] as number;
}

export function writer(fill: FieldsFill, whole: Allocation, context: HostContext, fills: Fills): PageWriter {
  const { size } = whole.plan.type.struct as Struct;
  const parts = partsOf(fill, whole).map((part) => ({
    ...part,
    write: fills.writerFor(part.fill, part.target, context),
  }));
  return (page, start) => {
    const first = Math.floor(start / size);
    const length = Math.ceil((start + page.length) / size) - first;
    const records = new Uint8Array(length * size);
    for (const { field, write } of parts) {
      const values = new PAGE_CLASSES[field.scalar](length * field.offsets.length);
      for (let done = 0; done < values.length; done += PAGE)
        write(values.subarray(done, done + PAGE), first * field.offsets.length + done);
      scatter(pack(values, field.scalar), field, records.buffer);
    }
    copyInto(page, records.subarray(start - first * size).subarray(0, page.length));
  };
}

export function contentsName(
  fill: FieldsFill,
  whole: Allocation,
  context: HostContext,
  fills: Fills,
): string | undefined {
  const names = partsOf(fill, whole).map((part) => [
    part.field,
    fills.contentsName(part.fill, part.target, context),
  ]);
  return names.every(([, name]) => name !== undefined) ? `fields ${JSON.stringify(names)}` : undefined;
}
