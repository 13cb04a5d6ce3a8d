// Which of a search's trials win. The leaders are looked over for faults, and measured again.

import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, FailedCase, Warning } from '../../core/stored/results.js';
import { withDisagreements } from '../../pipeline/execute/references.js';
import type { Case } from '../../pipeline/plan/case.js';
import { type Group, groupBy } from '../../pipeline/results/group-by.js';
import { twinKey, twinSets } from '../../pipeline/results/twins.js';
import { requireEqualWork } from './equal-work.js';
import { type Finalist, interleaved, winnersOf } from './finalists.js';
import { scoreOf, TIME } from './objective.js';
import type { Searcher, SearchSetup } from './search.js';
import { areMeasured, readingOf, type Trial } from './trial.js';
import { untimedCases } from './workload.js';

/** Enough finalists to include the true best, even if noise in a single round has reordered the leaders. */
export const FINALISTS = 8;

/** After this many leaders with a fault, the fault is the kernel's and not that of some settings. */
const MOST_FAULTY = 32;

/** `twins` are the other trials that build the same program and launch it alike. */
export type Winner = Finalist & { trial: Trial; twins: Trial[] };

interface Ranked {
  trial: Trial;
  trust: number;
  score: number;
}

function isGivenUp({ results }: Trial): boolean {
  return results.some((result) => result.status === 'ok' && result.stopped === 'early');
}

export class Decision {
  /** The best first. */
  winners: Winner[] = [];
  /** Why no trial can win, whatever its figure. */
  refusal: Warning | undefined;
  /** The leaders that failed in a case without weight or in the simulator, the best first. */
  readonly faulty: FailedCase[] = [];
  /** Those of them that are in cases without weight, and so no trial's. */
  readonly untimedFailures: FailedCase[] = [];
  readonly #searcher: Searcher;
  readonly #setup: SearchSetup;

  private constructor(searcher: Searcher) {
    this.#searcher = searcher;
    this.#setup = searcher.setup;
  }

  /** An abort leaves it without winners. */
  static async of(searcher: Searcher): Promise<Decision> {
    const decision = new Decision(searcher);
    const { objective, tasksOf, signal } = searcher.setup;
    if (objective === TIME) requireEqualWork(tasksOf(searcher.trials.map(({ cases }) => cases[0])));
    await decision.#compareReferences();
    const winners = decision.refusal ? [] : await decision.#winnersAmong(await decision.#finalists());
    if (!signal?.aborted) decision.winners = winners;
    return decision;
  }

  /** The trials that could have won, the best first. */
  get contenders(): Trial[] {
    return this.#ranked().flatMap(({ trial }) => (trial.figure === undefined ? [] : trial));
  }

  /** The trials that have a figure, ordered by trust and then by score. */
  #ranked(): Ranked[] {
    return this.#searcher.trials
      .flatMap((trial) => {
        const { figure, trust } = readingOf(trial.results, this.#setup);
        return figure === undefined ? [] : { trial, trust, score: scoreOf(figure, this.#setup.objective) };
      })
      .sort((a, b) => b.trust - a.trust || b.score - a.score);
  }

  /** Where the cases' references disagree, the case that does the least work would win, however wrong it is. */
  async #compareReferences(): Promise<void> {
    const { trials } = this.#searcher;
    for (const shape of trials[0]?.cases.keys() ?? []) {
      const measured = trials.map(
        ({ cases, results }) => [cases[shape], results[shape]] as [Case, CaseResult],
      );
      const marked = await withDisagreements(measured, this.#setup.scheduler, true);
      for (const trial of trials)
        trial.results = trial.results.map((result) => marked.get(result) ?? result) as Group<CaseResult>;
      this.refusal ??= [...marked.values()][0]?.warnings[0];
    }
  }

  async #faultOf({ point, cases }: Trial): Promise<FailedCase | undefined> {
    const { region, scheduler, screen } = this.#setup;
    for (const each of untimedCases(region, point)) {
      const task = scheduler.taskOf(each);
      const failure = 'status' in task ? task : await scheduler.validate(task);
      if (failure) return failure;
    }
    for (const each of cases) {
      const failure = await screen(each);
      if (failure) return failure;
    }
    return undefined;
  }

  /** Takes a trial and its twins out of the running, for a failure of one of its cases. That case loses its figure. */
  strike(trial: Trial, failure: FailedCase, twins: Trial[] = []): void {
    this.faulty.push(failure);
    this.winners = this.winners.filter((winner) => winner.trial !== trial);
    const shape = trial.results.findIndex((result) => caseKey(result) === caseKey(failure));
    if (shape < 0) this.untimedFailures.push(failure);
    for (const each of [trial, ...twins]) {
      const failed = each.cases[shape];
      if (failed) each.results[shape] = { ...failure, ...this.#setup.tasksOf([failed])[0]?.record };
      each.figure = undefined;
      each.miss = undefined;
    }
  }

  /** Strikes a trial that fails in a case without weight or in the simulator, and says whether it did. */
  async strikeIfFaulty(trial: Trial, twins?: Trial[]): Promise<boolean> {
    const failure = await this.#faultOf(trial);
    if (failure) this.strike(trial, failure, twins);
    return failure !== undefined;
  }

  /** Times these interleaved. A resumed search whose journal has rounds of them finishes those rounds. */
  async #measureAgain(leaders: Trial[]): Promise<[Trial, Group<CaseResult>][]> {
    const { objective, tasksOf } = this.#setup;
    const pass = this.#searcher.finalPass;
    if (
      leaders.length < 2 ||
      objective.reads === 'nothing' ||
      objective.reads === 'energy' ||
      leaders.some((trial) => this.#searcher.isJournaled(trial, pass))
    )
      return this.#searcher.measure(leaders, pass);
    const tasks = leaders.map(({ cases }) => tasksOf(cases));
    return (await interleaved(tasks, this.#setup, pass)).map((results, at) => [
      leaders[at] as Trial,
      results,
    ]);
  }

  /** The best of each set of twins, with the others that are as trustworthy. */
  #distinct(): (Ranked & { twins: Trial[] })[] {
    const ranked = this.#ranked();
    // A figure that reads no clock comes from the parameters or the checks, in which twins may differ.
    const alike = groupBy(ranked, ({ trial, trust, score }) =>
      JSON.stringify([
        this.#setup.objective.reads === 'nothing' && [trust, score],
        trial.results.slice(1).map(twinKey),
      ]),
    );
    return alike
      .flatMap((group) => twinSets(group, ({ trial }) => trial.results[0]))
      .map(([first, ...rest]) => ({
        ...first,
        twins: rest.flatMap(({ trial, trust }) => (trust === first.trust ? trial : [])),
      }))
      .sort((a, b) => b.trust - a.trust || b.score - a.score);
  }

  /** Measures the leaders again, since a trial may have led by luck. Gives the most trustworthy of them. */
  async #finalists(): Promise<Winner[]> {
    const ranked = this.#distinct();
    const finalists: (Winner & { trust: number })[] = [];
    const mostTrust = (): number => Math.max(-1, ...finalists.map(({ trust }) => trust));
    // Further cases become finalists only if those so far have failed, or turned out less trustworthy than they.
    while (ranked[0] && ranked[0].trust > mostTrust() && !this.#setup.signal?.aborted) {
      const [leader] = ranked;
      if (this.faulty.length >= MOST_FAULTY) return [];
      // The leader is simulated first, so that no round of finalists is spent on faulty cases alone.
      if (await this.strikeIfFaulty(leader.trial, leader.twins)) {
        ranked.shift();
        continue;
      }
      const count = ranked.slice(0, FINALISTS).filter(({ trust }) => trust === leader.trust).length;
      // A case that was given up beside a faulty one may yet be the best.
      const leaders = new Map(
        ranked
          .splice(0, count)
          .filter(({ trial }, rank) => rank === 0 || !isGivenUp(trial) || this.faulty.length > 0)
          .map(({ trial, twins }) => [trial, twins]),
      );
      for (const [trial, results] of await this.#measureAgain([...leaders.keys()])) {
        const { figure, miss, trust, sound } = readingOf(results, this.#setup);
        trial.results = results;
        trial.miss = miss;
        if (areMeasured(results) && figure !== undefined)
          finalists.push({ trial, results, figure, trust, twins: leaders.get(trial) ?? [] });
        if (figure === undefined || !sound) trial.figure = undefined;
      }
    }
    return this.#setup.signal?.aborted ? [] : finalists.filter(({ trust }) => trust === mostTrust());
  }

  /** The best finalist and those that tie with it, once all that have a fault are out. */
  async #winnersAmong(finalists: Winner[]): Promise<Winner[]> {
    const { objective, tasksOf } = this.#setup;
    const winners = winnersOf(finalists, tasksOf(finalists.map(({ trial }) => trial.cases[0])), objective);
    for (const winner of winners)
      if (await this.strikeIfFaulty(winner.trial, winner.twins))
        return this.#winnersAmong(finalists.filter((each) => each !== winner));
    return winners;
  }
}
