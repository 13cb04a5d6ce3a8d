import type { Entry } from '../lineup/benchmarks.js';
import type { Lineup } from '../lineup/lineup.js';

export function entriesOf({ benchmarks }: Lineup): Entry[] {
  return benchmarks.flatMap(({ entries }) => entries);
}

/**
 * `stream/triad/n:1024/width:4`. Other tools match runs by this name, so it does not depend on the order
 * of the parameters, and names the device only where there are several.
 */
export function exportName({ result, column }: Entry, { columns }: Lineup): string {
  const parameters = Object.entries(result.parameters)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => `${name}:${value}`);
  return [
    result.suite,
    result.benchmark,
    ...parameters,
    ...(columns.length > 1 ? [`device:${column.name}`] : []),
  ].join('/');
}
