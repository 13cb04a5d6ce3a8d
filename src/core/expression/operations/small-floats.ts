// The floats of matrix units, which JavaScript lacks.

import { SCALARS } from '../../protocol/element.js';

/** The nearest bfloat16, with ties to even. */
export function bfloat16round(x: number): number {
  const { digits, minExponent, max } = SCALARS.bfloat16;
  if (x === 0 || !Number.isFinite(x)) return x;
  const step = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(x))), minExponent) - digits + 1);
  // In a sum of this size a double has no room for a fraction, so the addition rounds as it should.
  const rounded = (Math.abs(x) / step + 2 ** 52 - 2 ** 52) * step;
  return Math.sign(x) * (rounded > max ? Infinity : rounded);
}

/** The value of each byte, in a format with this many bits of fraction. `special` overrides the top exponent. */
function byteFloats(
  fractionBits: number,
  special: (fraction: number) => number | undefined,
): (byte: number) => number {
  const top = 2 ** (7 - fractionBits) - 1;
  const values = new Float64Array(256).map((_, byte) => {
    const [exponent, fraction] = [(byte & 127) >> fractionBits, byte % 2 ** fractionBits];
    const size =
      (Math.min(exponent, 1) + fraction / 2 ** fractionBits) * 2 ** (Math.max(exponent, 1) - (top >> 1));
    return (byte & 128 ? -1 : 1) * ((exponent === top ? special(fraction) : undefined) ?? size);
  });
  return (byte) => values[byte & 255] as number;
}

/** The two 8-bit formats of the Open Compute Project. E4M3 has no infinity, and one NaN of each sign. */
export const e4m3 = byteFloats(3, (fraction) => (fraction === 7 ? Number.NaN : undefined));
export const e5m2 = byteFloats(2, (fraction) => (fraction === 0 ? Infinity : Number.NaN));
