// Tracks indices that are linear in the loop variables, so that a read's page can be found before the loop.

import type { Linear, Term } from './term.js';

/** Keeps a linear form short, however often `let` values are added to themselves. */
const MOST_FACTORS = 8;
/** If every part of a linear form is below this, their sum is exact in a double. */
const LARGEST_PART = 2 ** 49;

function linearOf({ constant, linear }: Term): Linear | undefined {
  return typeof constant === 'bigint' ? { offset: Number(constant), factors: [] } : linear;
}

function scaled({ offset, factors }: Linear, by: number): Linear {
  return { offset: offset * by, factors: factors.map(([index, factor]) => [index, factor * by]) };
}

function isExact({ offset, factors }: Linear): boolean {
  const parts = [offset, ...factors.map(([{ range }, factor]) => factor * Math.max(1, range.high))];
  return factors.length <= MOST_FACTORS && parts.every((part) => Math.abs(part) < LARGEST_PART);
}

function withForm(term: Term, linear: Linear | undefined): Term {
  if (linear && isExact(linear)) term.linear = linear;
  return term;
}

/** Attaches a linear form to `sum`, which is a + sign * b. */
export function linearSum(sum: Term, a: Term, b: Term, sign: 1 | -1): Term {
  if (sum.constant !== undefined) return sum;
  const [x, y] = [linearOf(a), linearOf(b)];
  if (!x || !y || !isExact(x) || !isExact(y)) return sum;
  const { offset, factors } = scaled(y, sign);
  return withForm(sum, { offset: x.offset + offset, factors: [...x.factors, ...factors] });
}

/** Attaches a linear form to `product`, which is a * b. */
export function linearProduct(product: Term, a: Term, b: Term): Term {
  const [by, other] = a.constant === undefined ? [b, a] : [a, b];
  const known = by.constant !== undefined && other.linear;
  return withForm(product, known ? scaled(known, Number(by.constant)) : undefined);
}
