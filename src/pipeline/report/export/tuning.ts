// What a program needs of some searches: each device's winner at each size, and a fallback for other devices.

import { InputError } from '../../../core/protocol/errors.js';
import { describeParameters, type Parameters } from '../../../core/stored/identity.js';
import type { Bound, Search, TunedLaunch } from '../../../core/stored/results.js';
import { type Group, groupBy } from '../../results/group-by.js';
import { familyKey, sizeNames } from '../../results/settings.js';
import { trustIn } from '../../results/warnings.js';
import { marksOf } from '../lineup/doubts.js';
import { benchmarkKey, benchmarkTitle } from '../lineup/group.js';
import type { Lineup } from '../lineup/lineup.js';
import { describeBounds } from '../text/bounds.js';
import { isLoss } from '../text/search-gain.js';
import { type Fallback, fallbackOf } from './fallback.js';
import {
  failedIn,
  heldEverywhere,
  type Measured,
  rankedKeys,
  type Searched,
  searchesIn,
  sizeKey,
} from './searches.js';

export interface Winner {
  device: string;
  parameters: Parameters;
  launches: TunedLaunch[];
  /** The objective's value. */
  value: number;
  /** Reasons to doubt it, as the codes of warnings. */
  doubts: string[];
}

export interface Choice {
  winners: Winner[];
  fallback?: Fallback;
}

export interface TunedSize extends Choice {
  /** The values of the `--per` parameters. */
  fixed: Parameters;
  /** The devices on which no case could win. */
  unsolved: string[];
  /** For sizes near this one that were not tried: the best of the settings that held at every size. */
  untried?: Choice;
}

export interface TunedBenchmark
  extends Pick<Search, 'suite' | 'benchmark' | 'objective' | 'unit' | 'better'> {
  bounds: Bound[];
  per: string[];
  compiledIn: string[];
  sizes: TunedSize[];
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

/** The settings that passed at every size, among searches that differ only in size and device. */
interface Holding {
  /** By the device's name. */
  byDevice: Map<string, Set<string>>;
  /** Whether a setting does so on some device, and failed on none. */
  anywhere(key: string): boolean;
}

function holdingIn(family: Searched[]): Holding {
  const names = new Set(family.map(({ device }) => device.name));
  const byDevice = new Map([...names].map((name) => [name, heldEverywhere(family, name)]));
  const failed = failedIn(family);
  return {
    byDevice,
    anywhere: (key) => !failed.has(key) && [...byDevice.values()].some((held) => held.has(key)),
  };
}

function winnerOn(device: string, { result, ...setting }: Measured, { gain }: Search): Winner {
  const loses = gain && isLoss(gain);
  return { device, ...setting, doubts: [...marksOf(result), ...(loses ? ['slower-than-today'] : [])] };
}

function sizeOf(all: Group<Searched>, holding: Holding): TunedSize {
  const [{ search }] = all;
  const devices = groupBy(all, ({ device }) => device.name).map((own) => ({ own, best: bestSearch(own) }));
  const solved = devices.flatMap(({ own, best }) => {
    const tried = new Map([...own, best].flatMap((each) => [...each.tried]));
    return best.winner ? { name: best.device.name, winner: best.winner, tried, search: best.search } : [];
  });
  const standIns = solved.flatMap(({ name, tried, search: own }) => {
    const key = rankedKeys(own, tried).find((each) => holding.byDevice.get(name)?.has(each));
    const setting = key && tried.get(key);
    return setting ? winnerOn(name, setting, own) : [];
  });
  const failed = failedIn(all);
  return {
    fixed: search.fixed,
    winners: solved.map(({ name, winner, search: own }) => winnerOn(name, winner, own)),
    unsolved: devices.flatMap(({ best }) => (best.winner ? [] : best.device.name)),
    fallback: fallbackOf(solved, search.better, (key) => !failed.has(key)),
    untried:
      sizeNames(search).length > 0
        ? { winners: standIns, fallback: fallbackOf(solved, search.better, holding.anywhere) }
        : undefined,
  };
}

function sizesOf(all: Searched[]): TunedSize[] {
  const families = groupBy(all, ({ search }) => familyKey(search));
  const holdings = new Map(families.map((family) => [familyKey(family[0].search), holdingIn(family)]));
  return groupBy(all, sizeKey).map((size) =>
    sizeOf(size, holdings.get(familyKey(size[0].search)) as Holding),
  );
}

/** Throws an `InputError` where the results have no winner. */
export function tuningOf(lineup: Lineup): TunedBenchmark[] {
  const searches = searchesIn(lineup);
  if (searches.length === 0)
    throw new InputError(
      'these results hold no search\n  hint: `bench tune` makes one, and tries every case if its --budget allows',
    );
  if (!searches.some(({ winner }) => winner)) {
    const wrongAt = searches.find((each) => each.wrongAt)?.wrongAt;
    const why =
      wrongAt &&
      ` that holds at all its sizes: ${describeParameters(wrongAt)} is invalid\n  hint: tune each size apart with --per`;
    throw new InputError(`no search in these results has a winner${why ?? ''}`);
  }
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
      sizes: sizesOf(all),
    };
  });
}

export function exportTuning(lineup: Lineup): string {
  return `${JSON.stringify({ version: 1, benchmarks: tuningOf(lineup) }, null, 2)}\n`;
}
