// A setting is a case without its size. Searches with `--per` try some of the same settings at several sizes.

import { caseKey, type Parameters } from '../../core/stored/identity.js';
import type { Search } from '../../core/stored/results.js';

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
