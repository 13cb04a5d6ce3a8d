// What each kind of fill puts into a page.

import { closeSync, openSync, readSync } from 'node:fs';
import { compileFill, type PageWriter } from '../../expression/fill.js';
import type { Scope } from '../../expression/scope.js';
import { isFloat, SCALARS, type ScalarName } from '../../protocol/element.js';
import type { BufferPlan, Fill, Scalar } from '../../protocol/job.js';
import { copyInto, pageOf, unpack } from '../memory/pages.js';
import { keyOf, randomWriter } from './random-data.js';

/** A fill with poison spelled out. */
export type DefiniteFill = Exclude<Fill, { kind: 'poison' }>;

/** NaN, or a repeated byte that is neither 0 nor 0xFF and differs from buffer to buffer. */
export function poison(scalar: ScalarName, ordinal: number): DefiniteFill {
  const byte = BigInt(1 + ((164 + 37 * ordinal) % 254));
  const bits = 8 * SCALARS[scalar].bytes;
  return {
    kind: 'list',
    values: [isFloat(scalar) ? Number.NaN : BigInt.asUintN(bits, byte * 0x0101010101010101n)],
  };
}

function repeating(scalar: ScalarName, values: Scalar[]): PageWriter {
  const cycle = pageOf(scalar, [...values, ...values]);
  return (page, start) => {
    const phase = start % values.length;
    copyInto(page, cycle.subarray(phase, phase + Math.min(values.length, page.length)));
    for (let done = values.length; done < page.length; done *= 2) page.copyWithin(done, 0, done);
  };
}

function fromFile(scalar: ScalarName, path: string, offset: number): PageWriter {
  const size = SCALARS[scalar].bytes;
  return (page, start) => {
    const bytes = new Uint8Array(page.length * size);
    const file = openSync(path, 'r');
    const read = readSync(file, bytes, 0, bytes.length, offset + start * size);
    closeSync(file);
    if (read < bytes.length) throw new Error(`${path} has become shorter since the run began`);
    copyInto(page, unpack(bytes, scalar));
  };
}

export function writerFor(
  fill: DefiniteFill,
  { name, type, length }: BufferPlan,
  seed: number,
  scope: Scope,
): PageWriter {
  switch (fill.kind) {
    case 'random':
      return randomWriter(keyOf(seed, name), type.scalar, fill.range);
    case 'list':
      return repeating(type.scalar, fill.values);
    case 'file':
      return fromFile(type.scalar, fill.path, fill.offset);
    case 'formula':
      return compileFill(
        fill.expression,
        scope.child().defineValues(fill.indices),
        type.scalar,
        length * type.width,
      );
  }
}
