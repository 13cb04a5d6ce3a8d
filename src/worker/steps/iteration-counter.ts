import { median } from '../../core/stats/summary.js';

/** Counts the iterations that loops with `until` take, run by run. Suites and results call that count `turns`. */
export class IterationCounter {
  readonly #runs = new Map<string, number[]>();
  readonly #current = new Map<string, number>();

  add(label: string, iterations: number): void {
    this.#current.set(label, (this.#current.get(label) ?? 0) + iterations);
  }

  /** Records the iterations of the one run that `work` makes. */
  watch<T>(work: () => T): T {
    this.#current.clear();
    const result = work();
    for (const [label, iterations] of this.#current)
      this.#runs.get(label)?.push(iterations) ?? this.#runs.set(label, [iterations]);
    return result;
  }

  /** Of the runs that were recorded since the last call, by loop. Nothing where they had no such loop. */
  takeMedians(): Record<string, number> | undefined {
    const medians = [...this.#runs].map(([label, counts]) => [label, median(counts)]);
    this.#runs.clear();
    return medians.length > 0 ? Object.fromEntries(medians) : undefined;
  }
}

/** Whether a loop took half its iterations or fewer. Work-items that race can move the count, but not that far. */
export function endsSooner(later: Record<string, number> = {}, first: Record<string, number> = {}): boolean {
  return Object.entries(first).some(([label, iterations]) => 2 * (later[label] ?? 0) <= iterations);
}
