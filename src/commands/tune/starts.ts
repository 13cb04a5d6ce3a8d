// A search starts with the cases that led on other devices, or at other sizes.

import type { Value } from '../../core/protocol/expression.js';
import type { Parameters } from '../../core/stored/identity.js';
import type { MeasuredCase, Results, Search } from '../../core/stored/results.js';
import { identityOf } from '../../pipeline/plan/case.js';
import { trustIn } from '../../pipeline/results/warnings.js';
import { caseAt, keyOf, type Point, type Region } from './search-space.js';

/** How many such cases a search tries. More would leave too little of the budget to explore its own device. */
const STARTS = 8;

/** The best cases of one search or sweep, the best first. */
export interface Leaders {
  benchmark: string;
  cases: Parameters[];
}

export function leadersOfSearch({ benchmark, winners, trials, better }: Search): Leaders {
  const sign = better === 'higher' ? -1 : 1;
  const ranked = trials
    .flatMap(({ parameters, value }) => (value === undefined ? [] : { parameters, rank: sign * value }))
    .sort((a, b) => a.rank - b.rank);
  const cases = [...winners.slice(0, 1), ...ranked.slice(0, STARTS).map(({ parameters }) => parameters)];
  return { benchmark, cases };
}

/** Lower is better: by the named metric, or else as reports rank a case. */
function rankOf({ metrics, time, statistic }: MeasuredCase, name?: string): number {
  const metric = name ? metrics[name] : Object.values(metrics).find(({ better }) => better);
  if (!metric) return time[statistic];
  return metric.better === 'higher' ? -metric.value : metric.value;
}

/** Those of each search in the results. A sweep is split as a search would be, by device and by `per`. */
export function leadersIn({ searches, cases }: Results, per: string[], metric?: string): Leaders[] {
  if (searches) return searches.map(leadersOfSearch);
  const sweeps = new Map<string, Leaders>();
  const ranked = cases
    .filter((each) => each.status === 'ok')
    .sort((a, b) => trustIn(b) - trustIn(a) || rankOf(a, metric) - rankOf(b, metric));
  for (const { suite, benchmark, device, parameters } of ranked) {
    const key = JSON.stringify([suite, benchmark, device, per.map((name) => parameters[name])]);
    const sweep = sweeps.get(key) ?? { benchmark, cases: [] };
    sweeps.set(key, sweep);
    if (sweep.cases.length < STARTS) sweep.cases.push(parameters);
  }
  return [...sweeps.values()];
}

/** From 0 for equal values to 1 for unlike ones. Numbers are compared by their ratio. */
function gap(a: Value | undefined, b: Value | undefined): number {
  if (String(a) === String(b)) return 0;
  const ratio = Number(a) / Number(b);
  return ratio > 0 ? 1 - Math.min(ratio, 1 / ratio) : 1;
}

/** On each axis, the row that has the region's fixed values and is otherwise most like these. */
export function nearestPoint(region: Region, wanted: Parameters): Point {
  const fixed = { ...region.fixed, ...region.workload?.timed[0].parameters };
  return region.space.benchmark.axes.map(({ names, rows }) => {
    const gaps = rows.map((row) =>
      names.reduce((sum, { name }, column) => {
        if (!Object.hasOwn(fixed, name)) return sum + gap(row[column], wanted[name]);
        return gap(row[column], fixed[name]) > 0 ? Infinity : sum;
      }, 0),
    );
    return gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)));
  });
}

/** The setting of `today` leads. All winners come before any runner-up, and those of the most similar size first. */
export function startsFor(region: Region, all: Leaders[], today?: Parameters): Point[] {
  const { benchmark } = region.space;
  const own = identityOf(caseAt(region, region.points[0] ?? [])).parameters;
  const held = benchmark.axes.flatMap(({ names, rows }) =>
    names.flatMap(({ name }) => (rows.length === 1 || Object.hasOwn(region.fixed, name) ? name : [])),
  );
  const distance = ({ cases: [best] }: Leaders): number =>
    held.reduce((sum, name) => sum + gap(best?.[name], own[name]), 0);
  const nearest = all
    .filter((each) => each.benchmark === benchmark.name && each.cases.length > 0)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, STARTS);
  const points = nearest
    .flatMap(({ cases }) => cases.map((wanted, place) => ({ place, point: nearestPoint(region, wanted) })))
    .sort((a, b) => a.place - b.place)
    .map(({ point }) => point);
  const possible = [...(today ? [nearestPoint(region, today)] : []), ...points].filter((point) =>
    region.contains(point),
  );
  return [...new Map(possible.map((point) => [keyOf(point), point])).values()].slice(0, STARTS);
}
