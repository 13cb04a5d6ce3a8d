// What kind of numbers a kernel leaves, where its parameters do not say: floats behind a pointer to bytes, and
// integers that were rounded from floats. Rounding may change either, so they need a tolerance.

import { type FloatName, isFloat, SCALARS } from '../../core/protocol/element.js';
import type { ParameterDescription } from '../../core/protocol/messages.js';
import { withoutComments } from '../../core/protocol/source-text.js';
import { KernelText } from '../init/kernel-text.js';
import type { RecordedMemory } from '../preload/recording.js';
import { floatsIn, pagesTogether } from './contents.js';

export interface NumberUse {
  /** The types of float that its program names anywhere. */
  named: FloatName[];
  /** Whether the kernel itself computes in floats. */
  computes: boolean;
  /** The type that a parameter is cast to. */
  castOf(name: string): string | undefined;
  isAppendedTo(name: string): boolean;
}

const FLOAT = /\b(?:convert_|as_)?(float|double|half)\d*\b|\b(read_imagef)\b|\b\d+\.\d*f\b/;
/** Bytes of other data seldom make floats of these sizes, and a program's floats seldom have others. */
const PLAUSIBLE = { least: 1e-12, most: 1e12, share: 0.95 };
/** Neighbouring pixels differ by less than this. The bytes of a float have nothing to do with each other. */
const SMOOTH = 12;
const MOST_LOOKED_AT = 4096;

export function numberUseOf(
  source: string,
  kernel: string,
  parameters: ParameterDescription[],
  macros: Map<string, string>,
): NumberUse {
  const text = new KernelText(source, kernel);
  const all = withoutComments(source);
  const used = [...macros].flatMap(([name, value]) =>
    new RegExp(String.raw`\b${name}\b`).test(text.body) ? value : [],
  );
  return {
    named: (['float', 'double'] as const).filter((type) => all.includes(type)),
    computes:
      FLOAT.test([text.body, ...used].join(' ')) ||
      parameters.some(({ layout }) => layout?.element && isFloat(layout.element.scalar)),
    castOf: (name) => text.castOf(name),
    isAppendedTo: (name) => text.isAppendedTo(name),
  };
}

/** Judges the words that the launch changed, or all where it changed none. Zeros say nothing. */
function holdsFloats({ before, after, size }: RecordedMemory, scalar: FloatName): boolean {
  const { bytes } = SCALARS[scalar];
  const shape = { start: 0, scalar, length: size / bytes, stride: bytes, offsets: [0] };
  let [seen, plausible, smooth] = [0, 0, 0];
  for (const [old, page] of pagesTogether({ ...shape, path: before }, { ...shape, path: after })) {
    const [values, earlier] = [floatsIn(page, scalar), floatsIn(old, scalar)];
    const limit = seen + MOST_LOOKED_AT;
    for (let at = 0; at < values.length && seen < limit; at++) {
      const size = Math.abs(values[at] as number);
      if (size === 0 || (before !== after && Object.is(values[at], earlier[at]))) continue;
      const word = page.subarray(at * bytes, (at + 1) * bytes);
      seen++;
      plausible += Number(size > PLAUSIBLE.least && size < PLAUSIBLE.most);
      smooth += Number(word.every((byte) => Math.abs(byte - (word[bytes - 1] as number)) < SMOOTH));
    }
  }
  return seen > 0 && plausible >= PLAUSIBLE.share * seen && smooth < seen / 4;
}

/** The type of the floats in a buffer that kernels take as bytes, under these names. Nothing where it holds other data. */
export function floatsBehindBytes(
  memory: RecordedMemory,
  uses: [name: string, use: NumberUse][],
): FloatName | undefined {
  const fits = (scalar: FloatName): boolean => memory.size % SCALARS[scalar].bytes === 0;
  // Any two bytes look like a half, so only the kernel's text can tell.
  if (uses.some(([name, { castOf }]) => /^half\d*$/.test(castOf(name) ?? '')))
    return fits('half') ? 'half' : undefined;
  const named = (['float', 'double'] as const).filter((scalar) =>
    uses.some(([, use]) => use.named.includes(scalar)),
  );
  const [first, second] = named.filter((scalar) => fits(scalar) && holdsFloats(memory, scalar));
  // Doubles that are small whole numbers look like floats too, of which every other one is zero.
  return second && hasZeroHalves(memory) ? second : first;
}

function hasZeroHalves({ after, size }: RecordedMemory): boolean {
  const lower = { path: after, start: 0, scalar: 'uint' as const, length: size / 8, stride: 8, offsets: [0] };
  for (const [page] of pagesTogether(lower)) if (page.some(Boolean)) return false;
  return true;
}
