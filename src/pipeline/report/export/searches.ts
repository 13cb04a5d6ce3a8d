// The searches in some results, each with its cases' figures and with the settings that passed or failed.

import { InputError } from '../../../core/protocol/errors.js';
import { caseKey } from '../../../core/stored/identity.js';
import type { Device, MeasuredCase, Search } from '../../../core/stored/results.js';
import { settingKey, settingsHeld } from '../../results/settings.js';
import { benchmarkTitle, groupBy } from '../lineup/group.js';
import type { Lineup } from '../lineup/lineup.js';
import type { Tried } from './fallback.js';

export type Measured = Tried & { result: MeasuredCase };

export interface Searched {
  search: Search;
  device: Device;
  /** By `settingKey`, without the cases that failed or are outside the bounds. */
  tried: Map<string, Measured>;
  winner?: Measured;
  /** By `settingKey`. Empty where the device skipped every case, which says nothing of any setting. */
  held: Map<string, boolean>;
}

export function searchesIn({ columns }: Lineup): Searched[] {
  return columns.flatMap(({ searches, device, cases }) =>
    searches.map((search) => {
      const tried: Searched['tried'] = new Map();
      let ran = false;
      for (const { parameters, launches } of search.trials) {
        const result = cases.get(caseKey({ ...search, parameters }));
        ran ||= result?.status !== 'skipped';
        if (!launches || result?.status !== 'ok') continue;
        const { time, statistic, metrics } = result;
        const value = search.objective === 'time' ? time[statistic] : metrics[search.objective]?.value;
        if (value !== undefined)
          tried.set(settingKey(search, parameters), { parameters, launches, value, result });
      }
      const [best] = search.winners;
      const winner = best && tried.get(settingKey(search, best));
      if (best && !winner)
        throw new InputError(
          `the search of ${benchmarkTitle(search)} on ${device.name} does not hold its winner's defines, as those of release 0.1 do not\n  hint: \`bench tune --resume DIR\` adds them, and measures no trial again`,
        );
      return { search, device, tried, winner, held: ran ? settingsHeld(search) : new Map() };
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
