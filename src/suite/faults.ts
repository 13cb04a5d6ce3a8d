import { type Diagnostic, type Location, SuiteError } from '../protocol/diagnostic.js';

/** More than this many at once help nobody. */
const MOST_SHOWN = 100;

/** Gathers a suite's faults, so that all are reported at once, and each place once. */
export class Faults {
  /** How many attempts have failed, those that repeat a place included. */
  count = 0;
  readonly #found = new Map<string, Diagnostic>();

  add(at: Location, message: string, hint?: string): void {
    this.adopt([{ at, message, hint }]);
  }

  adopt(diagnostics: Diagnostic[], context?: string): void {
    this.count++;
    for (const diagnostic of diagnostics) {
      const { file, line, column } = diagnostic.at;
      // The same fault shows other numbers in other cases.
      const key = `${file}:${line}:${column}:${diagnostic.message.replace(/[-\d.e+]+/g, '')}`;
      if (!this.#found.has(key)) this.#found.set(key, context ? { ...diagnostic, context } : diagnostic);
    }
  }

  /** The result of `work`; nothing where it finds a fault. */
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
