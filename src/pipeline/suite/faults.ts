import { type Diagnostic, type Location, SuiteError } from '../../core/protocol/diagnostic.js';

/** More messages than this at once are too many to read. */
const MOST_SHOWN = 100;

/** Gathers a suite's faults, so that all are reported at once, and each place once. */
export class Faults {
  /** How many faults were added, duplicates included. */
  count = 0;
  readonly #found = new Map<string, Diagnostic>();

  add(at: Location, message: string, hint?: string): void {
    this.adopt([{ at, message, hint }]);
  }

  adopt(diagnostics: Diagnostic[], context?: string): void {
    this.count++;
    for (const diagnostic of diagnostics) {
      const { file, line, column } = diagnostic.at;
      // Ignore the numbers in a message, since one fault shows different values in different cases.
      const key = `${file}:${line}:${column}:${diagnostic.message.replace(/[-\d.e+]+/g, '')}`;
      if (!this.#found.has(key)) this.#found.set(key, context ? { ...diagnostic, context } : diagnostic);
    }
  }

  /** The result of `work`. If it throws a `SuiteError`, records its faults and returns undefined. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof SuiteError)) throw error;
      this.adopt(error.diagnostics);
      return undefined;
    }
  }

  get diagnostics(): Diagnostic[] {
    return [...this.#found.values()];
  }

  throwIfAny(): void {
    if (this.#found.size === 0) return;
    const order = ({ at: a }: Diagnostic, { at: b }: Diagnostic): number =>
      a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column;
    throw new SuiteError(this.diagnostics.sort(order).slice(0, MOST_SHOWN));
  }
}
