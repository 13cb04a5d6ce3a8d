import type { JournalEntry, RoundRecord } from '../../core/stored/journal.js';
import type { CaseResult, Device } from '../../core/stored/results.js';
import type { Journal } from '../results/journal.js';

/** What a run has done so far. Each addition goes to its journal, if it has one, before anything else runs. */
export class RunLog {
  /** By the device's id. */
  readonly calibrations = new Map<string, Pick<Device, 'launchFloor' | 'clockFault'>>();
  readonly #records = new Map<string, RoundRecord[]>();
  readonly #results = new Map<string, CaseResult>();
  readonly #journal: Journal | undefined;

  constructor(journal?: Journal, earlier: JournalEntry[] = []) {
    this.#journal = journal;
    for (const entry of earlier) this.#apply(entry);
  }

  #apply(entry: JournalEntry): void {
    if ('floor' in entry)
      this.calibrations.set(entry.device, { launchFloor: entry.floor, clockFault: entry.clockFault });
    else if ('result' in entry) {
      this.#results.set(entry.key, entry.result);
      this.#records.delete(entry.key);
    } else if (entry.visited?.validation) this.#records.set(entry.key, [entry.visited]);
    // Ignore journalled rounds of a case whose validation is missing; it must start again.
    else if (entry.visited) this.#records.get(entry.key)?.push(entry.visited);
  }

  add(entry: JournalEntry): void {
    this.#journal?.append(entry);
    this.#apply(entry);
  }

  roundsOf(key: string): RoundRecord[] {
    return this.#records.get(key) ?? [];
  }

  result(key: string): CaseResult | undefined {
    return this.#results.get(key);
  }

  /** How many of a device's cases have had a round, and how many are done, those under way counted in part. */
  progress(device: string, rounds: number): { begun: number; finished: number } {
    const isOwn = (key: string): boolean => key.startsWith(`${device} `);
    const whole = [...this.#results.keys()].filter(isOwn).length;
    const parts = [...this.#records].filter(([key]) => isOwn(key)).map(([, { length }]) => length / rounds);
    return { begun: whole + parts.length, finished: parts.reduce((a, b) => a + b, whole) };
  }

  close(): void {
    this.#journal?.close();
  }
}
