/** Integers beyond 2^53 are strings. */
export type Parameters = Record<string, number | string | boolean>;

export interface CaseIdentity {
  suite: string;
  benchmark: string;
  parameters: Parameters;
}

/** Equal for two records of one case, whatever the order of their parameters. */
export function caseKey({ suite, benchmark, parameters }: CaseIdentity): string {
  const sorted = Object.entries(parameters).sort(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify([suite, benchmark, sorted]);
}

/** `n=1024 width=4` */
export function describeParameters(parameters: Parameters): string {
  return Object.entries(parameters)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}

/** `stream/triad n=1024 width=4` */
export function describeCase({ suite, benchmark, parameters }: CaseIdentity): string {
  return `${suite}/${benchmark} ${describeParameters(parameters)}`.trimEnd();
}
