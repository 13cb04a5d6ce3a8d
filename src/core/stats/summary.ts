import { mean, min, quantileSorted } from 'simple-statistics';

export interface Summary {
  median: number;
  min: number;
  mean: number;
  max: number;
  q1: number;
  q3: number;
}

export function ascending(values: readonly number[]): number[] {
  return values.toSorted((a, b) => a - b);
}

export function median(values: readonly number[]): number {
  return quantileSorted(ascending(values), 0.5);
}

/** The statistics that can be a case's headline, by name. */
export const STATISTICS: Record<'median' | 'min' | 'mean', (values: number[]) => number> = {
  median,
  min,
  mean,
};

export function summarize(values: readonly number[]): Summary {
  const sorted = ascending(values);
  const at = (share: number): number => quantileSorted(sorted, share);
  return { median: at(0.5), min: at(0), mean: mean(sorted), max: at(1), q1: at(0.25), q3: at(0.75) };
}

/** Tukey's fence, in interquartile ranges beyond a quartile. */
const FENCE = 1.5;

export function countOutliers(values: readonly number[], { q1, q3 }: Summary): number {
  const reach = FENCE * (q3 - q1);
  return values.filter((value) => value < q1 - reach || value > q3 + reach).length;
}

/** Cuts samples into the rounds that gave them. */
export function splitRounds(samples: readonly number[], counts: readonly number[]): number[][] {
  let end = 0;
  return counts.map((count) => {
    end += count;
    return samples.slice(end - count, end);
  });
}
