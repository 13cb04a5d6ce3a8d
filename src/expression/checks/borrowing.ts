// The default tolerance, for a value that misses the share of its own expected value.
//
// Cancellation is the one excuse. Where the check's terms show it, they bound the error. Where they do not,
// as against a reference buffer, the point may borrow from the mean of all expected values; such points are
// counted, since a check that borrows much proves little.

import { type FloatName, SCALARS } from '../../protocol/element.js';
import { DEFAULT_RELATIVE, ulpAt } from './tolerance.js';

/** What one `==` met in a pass. The tallies of several passes add up, but for the two largest errors. */
export interface Tally {
  /** The sum and the count of the finite expected magnitudes. */
  total: number;
  count: number;
  /** The same, over the points that show rounding errors. Masks and sentinels come out exact, and are not among them. */
  roundedTotal: number;
  roundedCount: number;
  /** The largest error that needed the mean, and the largest that the terms did not explain either. */
  worst: number;
  worstBorrowed: number;
  /** Points that passed only by borrowing; of those, the ones far off, and the ones that needed exact values' help. */
  borrowed: number;
  far: number;
  masked: number;
}

/** The largest error that the mean allows, over all points and over those that show rounding. */
export interface Floors {
  all: number;
  rounded: number;
}

export function floorsOf({ total, count, roundedTotal, roundedCount }: Tally): Floors {
  const all = total / (count || 1);
  return { all, rounded: Math.min(all, roundedTotal / (roundedCount || 1)) };
}

export function emptyTally(): Tally {
  return {
    total: 0,
    count: 0,
    roundedTotal: 0,
    roundedCount: 0,
    worst: 0,
    worstBorrowed: 0,
    borrowed: 0,
    far: 0,
    masked: 0,
  };
}

export function addTally(a: Tally, b: Tally): Tally {
  const sum = emptyTally();
  for (const key of Object.keys(sum) as (keyof Tally)[])
    sum[key] = key.startsWith('worst') ? Math.max(a[key], b[key]) : a[key] + b[key];
  return sum;
}

/** Judges the misses of one `==`. Without floors it lets all of them by, and its tally gives the floors. */
export class Borrowing {
  tally = emptyTally();
  readonly #precision: FloatName;
  readonly #relative: number;
  readonly #step: number;
  readonly #floors: Floors | undefined;
  readonly #provable: boolean;

  /** `provable` says that the expected side is a formula, whose terms show any cancellation that it has. */
  constructor(precision: FloatName, provable: boolean, floors?: Floors) {
    this.#precision = precision;
    this.#relative = DEFAULT_RELATIVE[precision];
    this.#step = 2 ** (1 - SCALARS[precision].digits);
    this.#floors = floors;
    this.#provable = provable;
  }

  /** Takes every point whose error is finite. `size` is |expected|. */
  see(error: number, size: number): void {
    const { tally } = this;
    tally.total += this.#relative * size;
    tally.count++;
    if (size === 0 || error <= this.#step * size) return;
    tally.roundedTotal += this.#relative * size;
    tally.roundedCount++;
  }

  /** `expectedTerms` and `actualTerms` are the squared sizes of the terms on each side. */
  allows(error: number, size: number, expectedTerms: number, actualTerms: number): boolean {
    const { tally } = this;
    const terms = Number.isFinite(expectedTerms) ? Math.max(size, Math.sqrt(expectedTerms)) : size;
    // Two roundings of the terms are allowed whatever the other points hold.
    if (error <= this.#relative * size + ulpAt(size, this.#precision) / 2 || error <= 2 * this.#step * terms)
      return true;
    if (this.#floors && error > this.#floors.all) return false;
    tally.worst = Math.max(tally.worst, error);
    // Devices may flush subnormal numbers to zero.
    const flushed = error <= 2 ** SCALARS[this.#precision].minExponent && this.#precision !== 'half';
    if (flushed || error <= this.#relative * Math.max(terms, Math.sqrt(actualTerms))) return true;

    // Off in the first half of the digits that the tolerance asks for.
    const far = terms > 0 && error > Math.sqrt(this.#relative) * terms;
    const masked = this.#floors !== undefined && error > this.#floors.rounded;
    if (masked && far && this.#provable) return false;
    tally.worstBorrowed = Math.max(tally.worstBorrowed, error);
    tally.borrowed++;
    if (far) tally.far++;
    if (masked) tally.masked++;
    return true;
  }
}
