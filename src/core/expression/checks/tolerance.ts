import { type FloatName, SCALARS } from '../../protocol/element.js';
import type { Tolerance } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';
import { PAGE, type PagedContents } from '../scope.js';

/** The distance between neighbouring numbers of this type, at this magnitude. */
export function ulpAt(magnitude: number, precision: FloatName): number {
  const { digits, minExponent } = SCALARS[precision];
  const exponent = Math.floor(Math.log2(magnitude));
  // The logarithm of a number just below a power of two rounds up to a whole one.
  return 2 ** (Math.max(2 ** exponent > magnitude ? exponent - 1 : exponent, minExponent) - digits + 1);
}

/**
 * Emits whether a finite error meets any part of a tolerance. The nearest value of a float type
 * always does. Without `precision` the values are integers, whose `ulp` is 1.
 */
export function emitWithin(
  code: Code,
  error: string,
  magnitude: string,
  { abs, rel, ulp }: Tolerance,
  precision: FloatName | undefined,
): string {
  const bounds = [...(rel ? [`${rel} * ${magnitude}`] : []), String(abs ?? 0)];
  if (precision)
    bounds.push(`${Math.max(ulp ?? 0, 0.5)} * ${code.refer(ulpAt)}(${magnitude}, ${code.refer(precision)})`);
  else if (ulp !== undefined) bounds.push(String(ulp));
  return bounds.map((bound) => `${error} <= ${bound}`).join(' || ');
}

/** So many values of so many pages stand for a buffer. One that makes up this share of them is a mask. */
const SAMPLE = { pages: 4, values: 2048, mask: 1 / 16 };

/** A quantile of the magnitudes in a buffer, apart from zeros, infinities and masks such as −1e9. */
export function typicalSize(contents: PagedContents, count: number, quantile: number): number {
  const last = Math.ceil(count / PAGE) - 1;
  const numbers = Array.from({ length: SAMPLE.pages }, (_, at) =>
    Math.round((at * last) / (SAMPLE.pages - 1)),
  );
  const sizes = [...new Set(numbers)].flatMap((number) => {
    const page = contents.pages[number] ?? contents.load(number);
    const length = Math.min(page.length, SAMPLE.values);
    // Steps of the golden ratio fall into step with no row's length.
    const place = (at: number): number =>
      length < SAMPLE.values ? at : ((at * 0.6180339887) % 1) * page.length;
    return Array.from({ length }, (_, at) => Math.abs(Number(page[Math.floor(place(at))])));
  });
  const counts = new Map<number, number>();
  for (const size of sizes) counts.set(size, (counts.get(size) ?? 0) + 1);
  const isMask = (size: number): boolean => (counts.get(size) as number) > 1 + SAMPLE.mask * sizes.length;
  const sorted = Float64Array.from(
    sizes.filter((size) => size > 0 && size < Infinity && !isMask(size)),
  ).sort();
  return sorted[Math.ceil(quantile * (sorted.length - 1))] ?? 0;
}
