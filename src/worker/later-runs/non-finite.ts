import { SCALARS, type Struct } from '../../protocol/element.js';
import { fieldsOf } from '../../protocol/struct.js';
import type { Allocation } from '../memory/allocations.js';
import { transfer } from '../memory/storage.js';
import type { OpenCase } from '../open-case.js';

/** Values that grow from run to run do so all over a buffer, so its start is enough to look at. */
const MOST_BYTES = 2 ** 23;

/** The exponent's bits, within the upper 16 of a float. */
const EXPONENTS: Record<string, number> = { half: 0x7c00, bfloat16: 0x7f80, float: 0x7f80, double: 0x7ff0 };

function countInFields({ queue }: OpenCase, { plan, storage }: Allocation, struct: Struct): number {
  const length = Math.min(plan.length, Math.floor(MOST_BYTES / struct.size));
  const records = new Uint8Array(length * struct.size);
  transfer(queue, storage, 'read', 0, records);
  const view = new DataView(records.buffer);
  let count = 0;
  for (const { scalar, offsets } of fieldsOf(struct)) {
    const bits = EXPONENTS[scalar];
    if (!bits) continue;
    for (const offset of offsets)
      for (let at = offset + SCALARS[scalar].bytes - 2; at < records.length; at += struct.size)
        if ((view.getUint16(at, true) & bits) === bits) count++;
  }
  return count;
}

/** Grows with a buffer's infinities and NaNs. A checksum counts them, but cannot tell a struct's floats apart. */
export function nonFiniteIn(open: OpenCase, name: string): number {
  const allocation = open.memory.get(name);
  const { struct } = allocation.plan.type;
  return struct ? countInFields(open, allocation, struct) : open.checksums.of(name).nonFinite;
}
