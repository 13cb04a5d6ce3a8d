import type { Search } from '../../stored/results.js';
import type { Benchmark } from '../lineup/benchmarks.js';
import type { Column } from '../lineup/columns.js';
import { benchmarkKey } from '../lineup/group.js';
import { formatParameters } from '../text/parameters.js';
import { counted, formatCount } from '../text/units.js';
import type { SearchView } from './model.js';

export interface TitledSearch extends Search {
  /** The device and the fixed parameters. */
  title: string;
}

export function searchesOf(benchmark: Benchmark, columns: Column[]): TitledSearch[] {
  return columns.flatMap(({ name, searches }) =>
    searches
      .filter((search) => benchmarkKey(search) === benchmarkKey(benchmark))
      .map((search) => ({ ...search, title: `${formatParameters(search.fixed)} on ${name}`.trim() })),
  );
}

function describeWinners(count: number): string {
  if (count === 0) return 'No case could win.';
  return count === 1 ? 'The winner:' : `${count} cases tie, the best first:`;
}

export function searchView({ title, strategy, objective, space, trials, winners }: TitledSearch): SearchView {
  const failures = trials.filter(({ value }) => value === undefined).length;
  const tried = `${formatCount(trials.length)} of ${counted(space, 'case')} tried by the ${strategy} strategy`;
  return {
    title: `Search for the best ${objective}: ${title}`.replace(': on ', ' on '),
    outcome: `${tried}${failures > 0 ? `; ${formatCount(failures)} gave no figure` : ''}. ${describeWinners(winners.length)}`,
    winners: winners.map(formatParameters),
  };
}
