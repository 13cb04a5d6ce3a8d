import { type FloatName, SCALARS } from '../../protocol/element.js';
import type { Tolerance } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';

/** The relative error allowed by default: about a hundred roundings of a float, ten of a 16-bit type. */
export const DEFAULT_RELATIVE: Record<FloatName, number> = {
  half: 1e-2,
  float: 1e-5,
  double: 1e-12,
  bfloat16: 4e-2,
};

/** The distance between neighbouring numbers of this type, at this magnitude. */
export function ulpAt(magnitude: number, precision: FloatName): number {
  const { digits, minExponent } = SCALARS[precision];
  const exponent = Math.floor(Math.log2(magnitude));
  // The logarithm of a number just below a power of two rounds up to a whole one.
  return 2 ** (Math.max(2 ** exponent > magnitude ? exponent - 1 : exponent, minExponent) - digits + 1);
}

/**
 * Emits whether a finite error meets any part of a written tolerance. The nearest value of a float type
 * always does. Without `precision` the values are integers, whose `ulp` is 1.
 */
export function emitWithin(
  code: Code,
  error: string,
  magnitude: string,
  { abs, rel, ulp }: Tolerance,
  precision: FloatName | undefined,
): string {
  const bounds = [String(abs ?? 0)];
  if (rel !== undefined) bounds.push(`${rel} * ${magnitude}`);
  if (precision)
    bounds.push(`${Math.max(ulp ?? 0, 0.5)} * ${code.refer(ulpAt)}(${magnitude}, ${code.refer(precision)})`);
  else if (ulp !== undefined) bounds.push(String(ulp));
  return bounds.map((bound) => `${error} <= ${bound}`).join(' || ');
}
