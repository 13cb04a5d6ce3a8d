// The searches in some results, each with its cases' figures and with the settings that passed or failed.

import { InputError } from '../../../core/protocol/errors.js';
import { caseKey, type Parameters } from '../../../core/stored/identity.js';
import type { Device, MeasuredCase, Search } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { failureAtOtherSize, settingKey, settingsHeld } from '../../results/settings.js';
import { latestValue } from '../../results/workload.js';
import { benchmarkTitle } from '../lineup/group.js';
import type { Lineup } from '../lineup/lineup.js';
import type { Tried } from './fallback.js';

export type Measured = Tried & { result: MeasuredCase };

export interface Searched {
  search: Search;
  device: Device;
  /** By `settingKey`, without the cases that failed, are outside the bounds, or are wrong at another size of this search. */
  tried: Map<string, Measured>;
  /** The best of those. */
  winner?: Measured;
  /** Set where the search's own winner is not among them: the trial that shows it to be wrong. */
  wrongAt?: Parameters;
  /** By `settingKey`. Empty where the device skipped every case, which says nothing of any setting. */
  held: Map<string, boolean>;
}

/** The search's winners, which were measured again, and then all of `tried` by value. */
export function rankedKeys(search: Search, tried: Searched['tried']): string[] {
  const sign = search.better === 'higher' ? -1 : 1;
  const ranked = [...tried].sort(([, a], [, b]) => sign * (a.value - b.value)).map(([key]) => key);
  return [...search.winners.map((each) => settingKey(search, each)), ...ranked];
}

export function searchesIn({ columns }: Lineup): Searched[] {
  return columns.flatMap(({ searches, device, cases }) =>
    searches.map((search) => {
      const builtIn = search.compiledIn?.filter((name) => !Object.hasOwn(search.fixed, name)) ?? [];
      if (builtIn.length > 0)
        throw new InputError(
          `${benchmarkTitle(search)} is built anew for each ${builtIn.join(' and ')} of its workload, so no one set of defines serves it\n  hint: tune with --per ${builtIn.join(',')}; add the winner's --set flags to keep its setting`,
        );
      const tried: Searched['tried'] = new Map();
      const results = search.trials.map(({ parameters }) => cases.get(caseKey({ ...search, parameters })));
      for (const [at, { parameters, launches }] of search.trials.entries()) {
        const result = results[at];
        if (!launches || result?.status !== 'ok') continue;
        const value = latestValue(search, parameters, cases);
        if (value !== undefined)
          tried.set(settingKey(search, parameters), { parameters, launches, value, result });
      }
      const [best] = search.winners;
      const winner = best && tried.get(settingKey(search, best));
      if (best && !winner)
        throw new InputError(
          `the search of ${benchmarkTitle(search)} on ${device.name} does not hold its winner's defines, as those of release 0.1 do not\n  hint: \`bench tune --resume DIR\` adds them, and measures no trial again`,
        );
      const held = results.some((result) => result?.status !== 'skipped') ? settingsHeld(search) : new Map();
      const failureOf = failureAtOtherSize(results.flatMap((result) => result ?? []));
      for (const [key, { result }] of tried) {
        if (!failureOf(result)) continue;
        tried.delete(key);
        held.set(key, false);
      }
      const wrongAt = winner && failureOf(winner.result)?.parameters;
      const next = rankedKeys(search, tried).find((key) => tried.has(key)) ?? '';
      return { search, device, tried, winner: winner && tried.get(next), wrongAt, held };
    }),
  );
}

export function sizeKey({ search }: Searched): string {
  return caseKey({ ...search, parameters: search.fixed });
}

export function failedIn(searches: Searched[]): Set<string> {
  return new Set(searches.flatMap(({ held }) => [...held].flatMap(([key, holds]) => (holds ? [] : key))));
}

/**
 * The settings that held at every size that a device has searched, and failed on no other device at the remaining
 * sizes. `family` has searches that differ only in their size and device.
 */
export function heldEverywhere(family: Searched[], deviceName: string): Set<string> {
  const sizes = groupBy(
    family.filter(({ held }) => held.size > 0),
    sizeKey,
  ).map((all) => {
    const own = all.filter(({ device }) => device.name === deviceName);
    return { own, failed: failedIn(own.length > 0 ? own : all) };
  });
  const candidates = sizes.find(({ own }) => own.length > 0)?.own.flatMap(({ held }) => [...held.keys()]);
  return new Set(
    candidates?.filter((key) =>
      sizes.every(
        ({ own, failed }) => !failed.has(key) && (own.length === 0 || own.some(({ held }) => held.has(key))),
      ),
    ),
  );
}
