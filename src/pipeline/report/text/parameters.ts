import type { CaseIdentity, Parameters } from '../../../core/stored/results.js';
import { formatCount } from './units.js';

export type ParameterValue = Parameters[string];

/** Work-group and batch sizes lie below this, and read better in plain digits. */
const SMALLEST_WITH_SUFFIX = 4096;

/** `100000Ki` is no easier to read than 102400000. */
const LARGEST_MULTIPLE = 9999;

const SUFFIXES = [
  ['Gi', 2 ** 30],
  ['Mi', 2 ** 20],
  ['Ki', 2 ** 10],
] as const;

/** A value as `--set` takes it: `4Mi` for 4194304. */
export function formatParameter(value: ParameterValue): string {
  if (typeof value === 'number' && value >= SMALLEST_WITH_SUFFIX) {
    for (const [suffix, factor] of SUFFIXES) {
      if (value % factor === 0 && value / factor <= LARGEST_MULTIPLE) return `${value / factor}${suffix}`;
    }
  }
  return String(value);
}

/** `n=4Mi width=4` */
export function formatParameters(parameters: Parameters): string {
  return Object.entries(parameters)
    .map(([name, value]) => `${name}=${formatParameter(value)}`)
    .join(' ');
}

/** `stream/triad n=4Mi width=4` */
export function formatCase({ suite, benchmark, parameters }: CaseIdentity): string {
  return `${suite}/${benchmark} ${formatParameters(parameters)}`.trimEnd();
}

/** Looks up a name that a user chose, ignoring inherited properties such as `constructor`. */
export function own<T>(record: Record<string, T> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** In the order of their first appearance. */
export function parameterNames(cases: CaseIdentity[]): string[] {
  return [...new Set(cases.flatMap(({ parameters }) => Object.keys(parameters)))];
}

/** As many as fit on a line. */
const MOST_NAMED = 3;

/** `n=1, n=2, n=3 and 5 more` */
export function listCases(cases: CaseIdentity[]): string {
  const named = cases.slice(0, MOST_NAMED).map(({ parameters }) => formatParameters(parameters));
  const more = cases.length > MOST_NAMED ? ` and ${formatCount(cases.length - MOST_NAMED)} more` : '';
  return named.join(', ') + more;
}
