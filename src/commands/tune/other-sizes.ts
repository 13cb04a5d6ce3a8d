// A program may ask for a size that was never tried. It gets only a setting that held at every size that was.

import type { CaseResult, Parameters } from '../../core/stored/results.js';
import { identityOf } from '../../pipeline/plan/case.js';
import { familyKey, settingKey, settingsHeld } from '../../pipeline/results/settings.js';
import { FINALISTS } from './decision.js';
import type { SearchOutcome, StandIn } from './outcome.js';
import { caseAt, type Point } from './search-space.js';
import { nearestPoint } from './starts.js';
import type { Trial } from './trial.js';

/** The size of one search, at which the other searches' settings are validated. */
class Size {
  readonly outcome: SearchOutcome;
  readonly family: string;
  readonly #held: Map<string, boolean>;

  constructor(outcome: SearchOutcome) {
    this.outcome = outcome;
    this.family = familyKey(outcome.search);
    this.#held = settingsHeld(outcome.search);
  }

  /** Nothing where the suite has no such case at this size. */
  #pointLike(parameters: Parameters): Point | undefined {
    const { search, searcher } = this.outcome;
    const { region } = searcher.setup;
    const point = nearestPoint(region, parameters);
    const found = region.contains(point) && identityOf(caseAt(region, point)).parameters;
    return found && settingKey(search, found) === settingKey(search, parameters) ? point : undefined;
  }

  /** Whether the setting holds at this size. Undefined where only a run can tell. */
  verdictOn(parameters: Parameters): boolean | undefined {
    const known = this.#held.get(settingKey(this.outcome.search, parameters));
    return known ?? (this.#pointLike(parameters) ? undefined : false);
  }

  /** Runs the setting, and records the verdict in the search. Nothing after an abort. */
  async check(parameters: Parameters): Promise<CaseResult[] | undefined> {
    const { search, searcher } = this.outcome;
    const checked = await searcher.check(this.#pointLike(parameters) as Point);
    if (!checked) return undefined;
    const { results, held } = checked;
    this.#held.set(settingKey(search, parameters), held);
    search.crossChecks = [...(search.crossChecks ?? []), { parameters: results[0].parameters, held }];
    return results;
  }
}

/** A runner-up that is to serve untried sizes is simulated as a winner is. With a fault, its trial has no value. */
async function strikeIfFaulty(
  { search, searcher, decision }: SearchOutcome,
  parameters: Parameters,
): Promise<boolean> {
  const key = settingKey(search, parameters);
  const at = search.trials.findIndex((trial) => settingKey(search, trial.parameters) === key);
  const faulty = await decision.strikeIfFaulty(searcher.trials[at] as Trial);
  if (faulty) search.trials[at] = { parameters };
  return faulty;
}

/** Goes down a search's ranking to the first case that holds at all the `others`. `results` gets each run. */
async function standInFor(
  outcome: SearchOutcome,
  others: Size[],
  results: CaseResult[],
): Promise<StandIn | undefined> {
  const { search, decision } = outcome;
  let [failsAt, ran] = [undefined as Parameters | undefined, 0];
  const runnersUp =
    search.winners.length > 0 ? decision.contenders.map((trial) => trial.results[0].parameters) : [];
  for (const parameters of [...search.winners, ...runnersUp]) {
    let failed = others.find((size) => size.verdictOn(parameters) === false);
    const open = failed ? [] : others.filter((size) => size.verdictOn(parameters) === undefined);
    if (open.length > 0 && ++ran > FINALISTS) break;
    for (const size of open) {
      const checked = await size.check(parameters);
      if (!checked) return undefined;
      results.push(...checked);
      if (size.verdictOn(parameters)) continue;
      failed = size;
      break;
    }
    if (failed) failsAt ??= failed.outcome.search.fixed;
    else if (!failsAt || !(await strikeIfFaulty(outcome, parameters)))
      return failsAt && { failsAt, parameters };
  }
  return failsAt && { failsAt };
}

/**
 * Validates the winners of one device's searches at each other's sizes, and sets their `standIn`. A size at which the
 * device skipped every case says nothing of any setting. Returns the cases that did not run or were wrong.
 */
export async function crossCheck(outcomes: SearchOutcome[]): Promise<CaseResult[]> {
  const sizes = outcomes
    .filter(({ searcher }) => searcher.trials.some(({ results }) => results[0].status !== 'skipped'))
    .map((outcome) => new Size(outcome));
  const results: CaseResult[] = [];
  for (const own of sizes) {
    const others = sizes.filter((other) => other !== own && other.family === own.family);
    own.outcome.standIn = await standInFor(own.outcome, others, results);
  }
  return results.filter(({ status }) => status !== 'ok');
}
