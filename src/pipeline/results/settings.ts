// A setting is a case without its size. Searches with `--per` try some of the same settings at several sizes.

import { caseKey, type Parameters } from '../../core/stored/identity.js';
import type { CaseResult, Search } from '../../core/stored/results.js';

/** The `--per` parameters for which a program may ask at values that were never tried. */
export function sizeNames({ fixed, compiledIn = [] }: Search): string[] {
  return Object.keys(fixed).filter((name) => typeof fixed[name] === 'number' && !compiledIn.includes(name));
}

export function settingKey(search: Search, parameters: Parameters): string {
  const size = [...sizeNames(search), ...(search.implied ?? [])];
  const rest = Object.entries(parameters).filter(([name]) => !size.includes(name));
  return caseKey({ ...search, parameters: Object.fromEntries(rest) });
}

/** Equal for searches that differ only in their size and their device. */
export function familyKey(search: Search): string {
  return settingKey(search, search.fixed);
}

/** For each setting that a search has run, whether it held: it was valid and within the bounds at that size. */
export function settingsHeld(search: Search): Map<string, boolean> {
  const { trials, crossChecks = [], winners } = search;
  return new Map(
    [
      ...trials.map(({ parameters, value }) => ({ parameters, held: value !== undefined })),
      ...crossChecks,
      ...winners.map((parameters) => ({ parameters, held: true })),
    ].map(({ parameters, held }) => [settingKey(search, parameters), held]),
  );
}

/** The programs and work-group sizes of a case, which a program takes over whatever its own size. */
function recipeKey({ sourceHash, options, sizes }: CaseResult): string {
  const shapes = new Set(sizes?.launches.map(({ kernel, local }) => `${kernel} ${local}`));
  return JSON.stringify([sourceHash, options, ...shapes]);
}

function largestBuffer({ sizes }: CaseResult): number {
  return Math.max(0, ...Object.values(sizes?.buffers ?? {}));
}

/**
 * A search for a rate may span sizes that `--per` does not name. Gives a function that finds, for one of its trials,
 * an invalid one with the same programs and work-group sizes at another size. An invalid case records no work, so
 * where the trials' work varies, any invalid one may be of another size.
 */
export function failureAtOtherSize(trials: CaseResult[]): (trial: CaseResult) => CaseResult | undefined {
  const works = new Set(trials.flatMap((each) => (each.status === 'ok' ? JSON.stringify(each.work) : [])));
  const invalid = new Map<string, Map<number, CaseResult>>();
  for (const each of trials.filter(({ status }) => status === 'invalid'))
    invalid.set(recipeKey(each), (invalid.get(recipeKey(each)) ?? new Map()).set(largestBuffer(each), each));
  return (trial) => {
    for (const [size, failure] of invalid.get(recipeKey(trial)) ?? [])
      if (works.size > 1 || size !== largestBuffer(trial)) return failure;
    return undefined;
  };
}
