// Facts about a case, other than its samples. A fact is declared here and recorded by the worker; the
// journal, the results and the reports carry whatever is declared, and need no change for a new one.

export interface CaseFacts {
  /** The time that the case's programs took to build. */
  buildTime?: number;
  /** The host time of the first run, which includes whatever the driver put off until then. */
  firstLaunch?: number;
  /** For each buffer that the run changed and a check reads, the share of its components that the checks read. */
  coverage?: Record<string, number>;
  /** The turns of one timed run, for each loop with `until`, by its name or index. Where runs differ, the median. */
  turns?: Record<string, number>;
}

export interface FactDisplay {
  /** The heading of its column in a report's table of cases. Without one, only results files have it. */
  title?: string;
  /** Reports scale `ns` and `B`, show a `share` as a percentage, and put any other unit after the number. */
  unit?: string;
  /** A value that goes without saying, and is not shown. */
  usual?: number;
}

export const FACTS: Record<keyof CaseFacts, FactDisplay> = {
  buildTime: { unit: 'ns' },
  firstLaunch: { unit: 'ns' },
  coverage: { title: 'checked', unit: 'share', usual: 1 },
  turns: { title: 'turns' },
};
