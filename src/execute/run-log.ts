import type { Journal, JournalEntry, RoundRecord } from '../results/journal.js';
import type { LaunchFloor } from '../stored/device.js';
import { caseKey } from '../stored/identity.js';
import type { CaseResult } from '../stored/results.js';

/** What a run has done so far. Each addition goes to its journal, if it has one, before anything else runs. */
export class RunLog {
  readonly floors = new Map<string, LaunchFloor>();
  readonly #visits = new Map<string, RoundRecord[]>();
  readonly #results = new Map<string, CaseResult>();
  readonly #journal: Journal | undefined;

  constructor(journal?: Journal, earlier: JournalEntry[] = []) {
    this.#journal = journal;
    for (const entry of earlier) this.#apply(entry);
  }

  #apply(entry: JournalEntry): void {
    if ('floor' in entry) this.floors.set(entry.device, entry.floor);
    else if ('result' in entry) {
      this.#results.set(entry.key, entry.result);
      this.#visits.delete(entry.key);
    } else if (entry.visited?.validation) this.#visits.set(entry.key, [entry.visited]);
    // A round counts only after its case's validation.
    else if (entry.visited) this.#visits.get(entry.key)?.push(entry.visited);
  }

  add(entry: JournalEntry): void {
    this.#journal?.append(entry);
    this.#apply(entry);
  }

  visits(key: string): RoundRecord[] {
    return this.#visits.get(key) ?? [];
  }

  result(key: string): CaseResult | undefined {
    return this.#results.get(key);
  }

  /** Each case once: one that was measured again has its last result. */
  latest(): CaseResult[] {
    return [
      ...new Map(
        Array.from(this.#results.values(), (result) => [result.device + caseKey(result), result]),
      ).values(),
    ];
  }

  /** How many cases have had a round. */
  get begun(): number {
    return this.#results.size + this.#visits.size;
  }

  /** How many cases are done, those under way counted in part. */
  progress(rounds: number): number {
    return [...this.#visits.values()].reduce(
      (total, { length }) => total + length / rounds,
      this.#results.size,
    );
  }

  close(): void {
    this.#journal?.close();
  }
}
