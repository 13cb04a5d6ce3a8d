// A program's data may hide a wrong edit: an accumulator that is still zero, or a test picture of flat colours. So one
// launch is repeated with its values mixed up, and the original kernel says what that should give.

import { appendFileSync } from 'node:fs';
import { isFloat, SCALARS } from '../../../core/protocol/element.js';
import type { CapturedLaunch } from '../benchmark.js';
import type { Part } from '../buffers.js';
import { type Contents, constantOf, floatsIn, packedIn, pagesOf } from '../contents.js';

/** A smaller buffer holds settings, such as a matrix or a filter. */
const FEWEST = 256;

/** The same numbers from 0 to 1 every time. */
function draws(): () => number {
  let state = 1;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

/** Values from the buffer itself keep to whatever range it must have. Wider integers may be indices, and stay as they are. */
function mixedUp(contents: Contents, path: string): Contents | undefined {
  const { scalar, length, offsets } = contents;
  const { bytes } = SCALARS[scalar];
  const [constant, draw] = [constantOf(contents) !== undefined, draws()];
  const spreads = scalar === 'float' || scalar === 'double';
  if (length * offsets.length < FEWEST || (bytes > 2 && !isFloat(scalar)) || (constant && !spreads))
    return undefined;
  const size = bytes * offsets.length;
  for (const page of pagesOf(contents)) {
    const [mixed, count] = [Buffer.from(Uint8Array.from(page).buffer), page.length / size];
    const values = constant ? floatsIn(mixed, scalar) : [];
    for (const [at, value] of values.entries()) values[at] = value + draw() * (Math.abs(value) || 1);
    for (let to = 0; !constant && to < page.length; to += size) {
      const from = Math.floor(draw() * count) * size;
      for (let byte = 0; byte < size; byte++) mixed[to + byte] = page[from + byte] as number;
    }
    appendFileSync(path, mixed);
  }
  return packedIn(path, contents);
}

/** Its `after` is still to be found by a run. Nothing where no input can be varied. */
export function variedFrom(original: CapturedLaunch, newPath: () => string): CapturedLaunch | undefined {
  let changes = false;
  const vary = (part: Part, isPlain: boolean): Part => {
    const mixed = part.blank || !isPlain ? undefined : mixedUp(part.before, newPath());
    changes ||= mixed !== undefined;
    return { ...part, before: mixed ?? part.before, after: mixed ?? part.before };
  };
  const buffers = original.buffers.map((buffer) => ({
    ...buffer,
    parts: buffer.parts.map((part) => vary(part, !buffer.mixed)),
  }));
  return changes ? { ...original, buffers, varied: true, weight: 0 } : undefined;
}
