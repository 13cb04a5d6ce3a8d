// What a program needs of some searches: each device's winner at each size, and a fallback for other devices.

import { InputError } from '../../protocol/errors.js';
import { trustIn } from '../../results/warnings.js';
import { caseKey, type Parameters } from '../../stored/identity.js';
import type { Bound, Device, MeasuredCase, Search, TunedLaunch } from '../../stored/results.js';
import { marksOf } from '../lineup/doubts.js';
import { benchmarkKey, benchmarkTitle, type Group, groupBy } from '../lineup/group.js';
import type { Lineup } from '../lineup/lineup.js';
import { describeBounds } from '../text/bounds.js';
import { type Fallback, fallbackOf, type Tried } from './fallback.js';

export interface Winner {
  device: string;
  parameters: Parameters;
  launches: TunedLaunch[];
  /** The objective's value. */
  value: number;
  /** Reasons to doubt it, as the codes of warnings. */
  doubts: string[];
}

export interface TunedSize {
  /** The values of the `--per` parameters. */
  fixed: Parameters;
  winners: Winner[];
  /** The devices on which no case could win. */
  unsolved: string[];
  fallback?: Fallback;
}

export interface TunedBenchmark
  extends Pick<Search, 'suite' | 'benchmark' | 'objective' | 'unit' | 'better'> {
  bounds: Bound[];
  per: string[];
  compiledIn: string[];
  sizes: TunedSize[];
}

interface Searched {
  search: Search;
  device: Device;
  /** Without the cases that failed or are outside the bounds. */
  tried: Map<string, Tried & { result: MeasuredCase }>;
  winner?: Tried & { result: MeasuredCase };
}

function searchesIn({ columns }: Lineup): Searched[] {
  return columns.flatMap(({ searches, device, cases }) =>
    searches.map((search) => {
      const keyOf = (parameters: Parameters): string => caseKey({ ...search, parameters });
      const tried: Searched['tried'] = new Map();
      for (const { parameters, launches } of search.trials) {
        const result = cases.get(keyOf(parameters));
        if (!launches || result?.status !== 'ok') continue;
        const { time, statistic, metrics } = result;
        const value = search.objective === 'time' ? time[statistic] : metrics[search.objective]?.value;
        if (value !== undefined) tried.set(keyOf(parameters), { parameters, launches, value, result });
      }
      const [best] = search.winners;
      if (best && !tried.has(keyOf(best)))
        throw new InputError(
          `the search of ${benchmarkTitle(search)} on ${device.name} does not hold its winner's defines, as those of release 0.1 do not\n  hint: \`bench tune --resume DIR\` adds them, and measures nothing again`,
        );
      return { search, device, tried, winner: best && tried.get(keyOf(best)) };
    }),
  );
}

/** Searches can be set side by side only if they had the same aim. */
function requireAlike(all: Group<Searched>): void {
  const aims = new Set(
    all.map(({ search }) => {
      const per = Object.keys(search.fixed).sort().join(',');
      return `the best ${search.objective}${search.bounds ? ` with ${describeBounds(search)}` : ''}${per && ` per ${per}`}`;
    }),
  );
  if (aims.size > 1)
    throw new InputError(
      `the searches of ${benchmarkTitle(all[0].search)} are for ${[...aims].join(', and for ')}\n  hint: export them apart`,
    );
}

/** Of several searches on devices of one name, the one whose winner is the most trusted, and then the best. */
function bestSearch(all: Group<Searched>): Searched {
  const [{ device, search }] = all;
  const other = all.find((each) => each.device.platform !== device.platform);
  if (other)
    throw new InputError(
      `a program could not tell ${device.name} of ${device.platform} from that of ${other.device.platform} by its name\n  hint: tune each with --device, and export them apart`,
    );
  const sign = search.better === 'higher' ? 1 : -1;
  const beats = ({ winner: a }: Searched, { winner: b }: Searched): boolean =>
    a && b ? (trustIn(a.result) - trustIn(b.result) || sign * (a.value - b.value)) > 0 : !b;
  return all.reduce((best, each) => (beats(each, best) ? each : best));
}

function sizeOf(all: Group<Searched>): TunedSize {
  const [{ search }] = all;
  const devices = groupBy(all, ({ device }) => device.name).map((own) => ({ own, ...bestSearch(own) }));
  const solved = devices.flatMap(({ own, device, winner, tried }) => {
    if (!winner) return [];
    const failed = own.flatMap((each) =>
      each.search.trials
        .map(({ parameters }) => caseKey({ ...search, parameters }))
        .filter((key) => !each.tried.has(key)),
    );
    const merged = new Map([...own.flatMap((each) => [...each.tried]), ...tried]);
    return { name: device.name, winner, tried: merged, failed };
  });
  return {
    fixed: search.fixed,
    winners: solved.map(({ name, winner: { result, ...setting } }) => ({
      device: name,
      ...setting,
      doubts: marksOf(result),
    })),
    unsolved: devices.flatMap(({ device, winner }) => (winner ? [] : device.name)),
    fallback: fallbackOf(solved, search.better),
  };
}

/** Throws an `InputError` where the results have no winner. */
export function tuningOf(lineup: Lineup): TunedBenchmark[] {
  const searches = searchesIn(lineup);
  if (searches.length === 0)
    throw new InputError(
      'these results hold no search\n  hint: `bench tune` makes one, and tries every case if its --budget allows',
    );
  if (!searches.some(({ winner }) => winner)) throw new InputError('no search in these results has a winner');
  return groupBy(searches, ({ search }) => benchmarkKey(search)).map((all) => {
    requireAlike(all);
    const { suite, benchmark, objective, unit, better, bounds = [], fixed } = all[0].search;
    return {
      suite,
      benchmark,
      objective,
      unit,
      better,
      bounds,
      per: Object.keys(fixed),
      compiledIn: [...new Set(all.flatMap(({ search }) => search.compiledIn ?? []))],
      sizes: groupBy(all, ({ search }) => caseKey({ ...search, parameters: search.fixed })).map(sizeOf),
    };
  });
}

export function exportTuning(lineup: Lineup): string {
  return `${JSON.stringify({ version: 1, benchmarks: tuningOf(lineup) }, null, 2)}\n`;
}
