import { caseKey, type Parameters } from '../../../core/stored/identity.js';
import type { Search } from '../../../core/stored/results.js';
import { latestValue } from '../../results/workload.js';
import type { Benchmark } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import { formatValue, type Quantity, quantityOf, TIME, titleOf } from '../lineup/figure.js';
import { benchmarkKey } from '../lineup/group.js';
import { describeBounds } from '../text/bounds.js';
import { formatParameters } from '../text/parameters.js';
import { describeSearchGain } from '../text/search-gain.js';
import { isOneCase, ONE_CASE } from '../text/twins.js';
import { counted, formatCount } from '../text/units.js';
import type { SearchView } from './model.js';

export interface TitledSearch extends Search {
  /** The device and the fixed parameters. */
  title: string;
  quantity: Quantity;
  /** The winner's figure when it was measured again. */
  final?: number;
  /** Whether its trials are all twins of its winner. */
  oneCase: boolean;
}

function titled(search: Search, { name, cases }: Column): TitledSearch {
  const quantity = search.objective === 'time' ? TIME : quantityOf(search.objective, search);
  const [parameters] = search.winners;
  const trials = search.trials.flatMap(
    ({ parameters }) => cases.get(caseKey({ ...search, parameters })) ?? [],
  );
  return {
    ...search,
    oneCase: isOneCase(search, trials),
    title: `${formatParameters(search.fixed)} on ${name}`.trim(),
    quantity,
    final: parameters && latestValue(search, parameters, cases),
  };
}

export function searchesOf(benchmark: Benchmark, columns: Column[]): TitledSearch[] {
  return columns.flatMap((column) =>
    column.searches
      .filter((search) => benchmarkKey(search) === benchmarkKey(benchmark))
      .map((search) => titled(search, column)),
  );
}

/** A trial's parameters, without those of the workload's case that stands for it. */
export function settingOf({ workload: [shape = {}] = [] }: Search, parameters: Parameters): Parameters {
  return Object.fromEntries(Object.entries(parameters).filter(([name]) => !Object.hasOwn(shape, name)));
}

function describeWinners({ winners: { length: count }, oneCase }: TitledSearch): string {
  if (oneCase) return `There is no winner: all ${ONE_CASE}.`;
  if (count === 0) return 'No case could win.';
  return count === 1 ? 'The winner:' : `${count} cases tie, the best first:`;
}

export function searchView(search: TitledSearch): SearchView {
  const { title, strategy, quantity, space, trials, winners, bounds, workload, final, gain } = search;
  const outside = trials.filter((trial) => trial.outside).length;
  const failures = trials.filter(({ value }) => value === undefined).length - outside;
  const bounded = bounds ? `; ${formatCount(outside)} did not meet ${describeBounds(search)}` : '';
  const tried = `${formatCount(trials.length)} of ${counted(space, workload ? 'setting' : 'case')} tried by the ${strategy} strategy`;
  const total =
    workload && final !== undefined ? [`The winner's total is ${formatValue(final, quantity)}.`] : [];
  return {
    verdict: [...total, ...(gain ? [describeSearchGain(gain)] : [])].join(' '),
    title:
      `Search for the best ${workload ? `total time of ${workload.length} weighted cases` : titleOf(quantity)}: ${title}`.replace(
        ': on ',
        ' on ',
      ),
    outcome: `${tried}${bounded}${failures > 0 ? `; ${formatCount(failures)} gave no figure` : ''}. ${describeWinners(search)}`,
    winners: search.oneCase ? [] : winners.map((each) => formatParameters(settingOf(search, each))),
  };
}
