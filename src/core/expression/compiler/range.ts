/** Bounds that hold every value an integer can take. They may be loose or infinite, but never too tight. */
export interface Range {
  low: number;
  high: number;
}

export const ANY: Range = { low: -Infinity, high: Infinity };
export const SAFE: Range = { low: Number.MIN_SAFE_INTEGER, high: Number.MAX_SAFE_INTEGER };
export const INT32: Range = { low: -(2 ** 31), high: 2 ** 31 - 1 };
export const UINT32: Range = { low: 0, high: 2 ** 32 - 1 };

/** A relative margin, larger than the rounding error of the few operations that compute a bound. */
const SLACK = 2 ** -48;

function roundedUp(bound: number): number {
  if (Number.isNaN(bound)) return Infinity;
  if (Math.abs(bound) <= Number.MAX_SAFE_INTEGER) return bound;
  return Math.max(bound, -Number.MAX_VALUE) * (bound > 0 ? 1 + SLACK : 1 - SLACK);
}

/** The smallest range that holds these bounds, widened where they may have been rounded. */
export function spanning(...bounds: (number | bigint)[]): Range {
  const numbers = bounds.map(Number);
  return { low: -roundedUp(-Math.min(...numbers)), high: roundedUp(Math.max(...numbers)) };
}

export function union(a: Range, b: Range): Range {
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
}

export function within(inner: Range, outer: Range): boolean {
  return inner.low >= outer.low && inner.high <= outer.high;
}

export function magnitude({ low, high }: Range): number {
  return Math.max(-low, high);
}

export function product(a: Range, b: Range): Range {
  const times = (x: number, y: number): number => (x === 0 || y === 0 ? 0 : x * y);
  return spanning(times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high));
}
