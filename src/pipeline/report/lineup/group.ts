import type { CaseIdentity, CaseResult, MeasuredCase } from '../../../core/stored/results.js';

type Named = Pick<CaseIdentity, 'suite' | 'benchmark'>;

export function benchmarkKey({ suite, benchmark }: Named): string {
  return JSON.stringify([suite, benchmark]);
}

export function benchmarkTitle({ suite, benchmark }: Named): string {
  return `${suite}/${benchmark}`;
}

export function isMeasured(result: CaseResult): result is MeasuredCase {
  return result.status === 'ok';
}

/** At most `most` items, evenly spaced from the first to the last. */
export function thin<T>(items: T[], most: number): T[] {
  if (items.length <= most) return items;
  const stride = (items.length - 1) / Math.max(most - 1, 1);
  return Array.from({ length: most }, (_, index) => items[Math.round(index * stride)] as T);
}

/** At most `most` items, in order: the first, the last, and the lowest and highest of each stretch between. */
export function thinToExtremes<T>(items: T[], most: number, valueAt: (item: T) => number): T[] {
  if (items.length <= most) return items;
  const stretches = Math.max(1, Math.floor(most / 2) - 1);
  const start = (stretch: number): number => Math.floor((stretch * items.length) / stretches);
  const values = items.map(valueAt);
  const kept = new Set([0, items.length - 1]);
  for (let stretch = 0; stretch < stretches; stretch++) {
    let [low, high] = [start(stretch), start(stretch)];
    for (let at = low; at < start(stretch + 1); at++) {
      if ((values[at] as number) < (values[low] as number)) low = at;
      if ((values[at] as number) > (values[high] as number)) high = at;
    }
    kept.add(low).add(high);
  }
  return items.filter((_, index) => kept.has(index));
}
