// A program may ask for a size that was never tried. It gets only a setting that held at every size that was.

import { type Case, identityOf } from '../plan/case.js';
import { familyKey, settingKey, settingsHeld } from '../results/settings.js';
import type { CaseResult, Parameters, Search } from '../stored/results.js';
import type { Benchmark } from '../suite/model.js';
import { compiledIn } from './recipe.js';
import { FINALISTS, type Searcher } from './search.js';
import { caseAt, type Region } from './search-space.js';
import { nearestPoint } from './starts.js';

/** A search that has ended. */
export interface Searched {
  search: Search;
  region: Region;
  searcher: Searcher;
  /** The winners, and then the other trials that could have won, the best first. */
  ranking: Parameters[];
}

/** Why the winner of a search does not serve other sizes, and which of its cases does. */
export interface StandIn {
  /** The size at which the winner did not hold. */
  failsAt: Parameters;
  /** The best case that holds at all sizes. Absent where none was found. */
  parameters?: Parameters;
}

/** The parameters whose values follow from those of `per`, as `n` does from `m` in rows of both, and reach no build. */
export function impliedBy(per: string[], benchmark: Benchmark): string[] {
  const implied = benchmark.axes.flatMap(({ names, rows }) => {
    const fixed = names.flatMap(({ name }, column) => (per.includes(name) ? column : []));
    const count = (columns: number[]): number =>
      new Set(rows.map((row) => JSON.stringify(columns.map((column) => String(row[column]))))).size;
    return names.flatMap(({ name }, column) =>
      fixed.length > 0 && !fixed.includes(column) && count([...fixed, column]) === count(fixed) ? name : [],
    );
  });
  const built = compiledIn(benchmark, implied);
  return implied.filter((name) => !built.includes(name));
}

/** One search, as a place to try the settings of the others. */
class Size {
  readonly searched: Searched;
  readonly #held: Map<string, boolean>;

  constructor(searched: Searched) {
    this.searched = searched;
    this.#held = settingsHeld(searched.search);
  }

  /** Nothing where the suite has no such case at this size. */
  #caseLike(parameters: Parameters): Case | undefined {
    const { region, search } = this.searched;
    const point = nearestPoint(region, parameters);
    const found = region.contains(point) ? caseAt(region, point) : undefined;
    const alike =
      found && settingKey(search, identityOf(found).parameters) === settingKey(search, parameters);
    return alike ? found : undefined;
  }

  /** Nothing where it takes a run to tell. */
  verdictOn(parameters: Parameters): boolean | undefined {
    const known = this.#held.get(settingKey(this.searched.search, parameters));
    return known ?? (this.#caseLike(parameters) ? undefined : false);
  }

  /** Runs the setting, and records the verdict in the search. Nothing after an abort. */
  async check(parameters: Parameters): Promise<CaseResult | undefined> {
    const { search, searcher } = this.searched;
    const checked = await searcher.check(this.#caseLike(parameters) as Case);
    if (!checked) return undefined;
    const { result, held } = checked;
    this.#held.set(settingKey(search, parameters), held);
    search.crossChecks = [...(search.crossChecks ?? []), { parameters: result.parameters, held }];
    return result;
  }
}

/** Goes down a search's ranking to the first case that holds at all the `others`. `results` gets each run. */
async function standInFor(
  own: Searched,
  others: Size[],
  results: CaseResult[],
): Promise<StandIn | undefined> {
  let [failsAt, ran] = [undefined as Parameters | undefined, 0];
  for (const parameters of own.ranking) {
    let failed = others.find((size) => size.verdictOn(parameters) === false);
    const open = failed ? [] : others.filter((size) => size.verdictOn(parameters) === undefined);
    if (open.length > 0 && ++ran > FINALISTS) break;
    for (const size of open) {
      const result = await size.check(parameters);
      if (!result) return undefined;
      results.push(result);
      if (size.verdictOn(parameters)) continue;
      failed = size;
      break;
    }
    if (!failed) return failsAt && { failsAt, parameters };
    failsAt ??= failed.searched.search.fixed;
  }
  return failsAt && { failsAt };
}

/**
 * Validates the winners of one device's searches at each other's sizes. A size at which the device skipped every
 * case says nothing of any setting. `failures` are the cases that did not run or were wrong.
 */
export async function crossCheck(
  all: Searched[],
): Promise<{ standIns: Map<Search, StandIn | undefined>; failures: CaseResult[] }> {
  const sizes = all
    .filter(({ searcher }) => searcher.trials.some(({ result }) => result.status !== 'skipped'))
    .map((each) => ({ size: new Size(each), family: familyKey(each.search) }));
  const [standIns, results] = [new Map<Search, StandIn | undefined>(), [] as CaseResult[]];
  for (const own of sizes) {
    const others = sizes
      .filter((other) => other !== own && other.family === own.family)
      .map(({ size }) => size);
    standIns.set(own.size.searched.search, await standInFor(own.size.searched, others, results));
  }
  return { standIns, failures: results.filter(({ status }) => status !== 'ok') };
}
