// The cases of one search, as a strategy sees them.

import { InputError } from '../../core/protocol/errors.js';
import type { Value } from '../../core/protocol/expression.js';
import { type CaseIdentity, caseKey, type Parameters } from '../../core/stored/identity.js';
import { type Case, identityOf } from '../../pipeline/plan/case.js';
import type { Space } from '../../pipeline/plan/matrix/space.js';
import { MAX_CASES } from '../../pipeline/plan/plan.js';
import type { Group } from '../../pipeline/results/group-by.js';
import { valueKey } from '../../pipeline/suite/literal.js';
import type { Random } from './random.js';

/** A case, as an index into the rows of each axis. */
export type Point = readonly number[];

export interface SearchSpace {
  /** For each axis its rows, each with a value for every parameter of the axis. */
  axes: Value[][][];
  /** How many cases there are. */
  size: number;
  /** All of them, or a uniform sample of as many as a search can try. */
  points: Point[];
  contains(point: Point): boolean;
}

/** The cases of a benchmark that share their values of the `--per` parameters. */
export interface Region extends SearchSpace {
  space: Space;
  fixed: Parameters;
  /** Where the benchmark has a `weight`: the shapes that have some, the points' own first, and those that have none. */
  workload?: { timed: Group<Shape>; untimed: Shape[] };
}

/** One of the problems that a workload runs. */
export interface Shape {
  parameters: Parameters;
  /** Its row of each axis that tells the shapes apart. */
  rows: (number | undefined)[];
}

/** Each region is a search of its own, with its own budget and chart. */
const MAX_REGIONS = 1000;

export function keyOf(point: Point): string {
  return point.join();
}

export function caseAt({ space }: Region, point: Point): Case {
  return space.caseAt(Int32Array.from(point));
}

/** The points of those of these cases that lie in the region. */
export function pointsOf(region: Region, cases: CaseIdentity[]): Point[] {
  const { axes, name } = region.space.benchmark;
  const fixed = Object.entries(region.fixed);
  const rowKey = (row: Value[]): string => JSON.stringify(row.map(valueKey));
  const rowNumbers = axes.map(({ rows }) => new Map(rows.map((row, at) => [rowKey(row), at])));
  return cases.flatMap((each) => {
    const { benchmark, parameters } = each;
    if (benchmark !== name || fixed.some(([key, value]) => parameters[key] !== value)) return [];
    const point = axes.map(
      ({ names }, axis) =>
        rowNumbers[axis]?.get(rowKey(names.map(({ name }) => parameters[name] ?? ''))) ?? 0,
    );
    return region.contains(point) && caseKey(identityOf(caseAt(region, point))) === caseKey(each)
      ? [point]
      : [];
  });
}

/** The cases that differ from `point` in a single axis. */
export function neighboursOf(point: Point, searchSpace: SearchSpace): Point[] {
  return searchSpace.axes
    .flatMap((rows, axis) => rows.flatMap((_, row) => (row === point[axis] ? [] : [point.with(axis, row)])))
    .filter((near) => searchSpace.contains(near));
}

/** Splits a space by the values of some parameters, in one walk over it. */
export function regionsOf(space: Space, per: string[], random: Random): Region[] {
  const { axes, name } = space.benchmark;
  const held = axes.flatMap(({ names, rows }, axis) =>
    names.flatMap((named, column) =>
      per.includes(named.name)
        ? [{ axis, texts: rows.map((row) => JSON.stringify(String(row[column]))) }]
        : [],
    ),
  );
  const labelOf = (point: ArrayLike<number>): string =>
    held.map(({ axis, texts }) => texts[point[axis] as number]).join();
  const rows = axes.map((axis) => axis.rows);

  const regions = new Map<string, Region>();
  const open = (label: string, first: Int32Array): Region => {
    if (regions.size === MAX_REGIONS)
      throw new InputError(
        `--per splits \`${name}\` into more than ${MAX_REGIONS} searches\n  hint: name only the parameters that set the size of the problem`,
      );
    const parameters = Object.entries(identityOf(space.caseAt(first)).parameters);
    const region: Region = {
      space,
      fixed: Object.fromEntries(parameters.filter(([each]) => per.includes(each))),
      axes: rows,
      size: 0,
      points: [],
      contains: (point) => labelOf(point) === label && space.contains(Int32Array.from(point)),
    };
    regions.set(label, region);
    return region;
  };
  for (const position of space.positions()) {
    const label = labelOf(position);
    const region = regions.get(label) ?? open(label, position);
    const place = ++region.size <= MAX_CASES ? region.size - 1 : Math.floor(random() * region.size);
    if (place < MAX_CASES) region.points[place] = Array.from(position);
  }
  return [...regions.values()];
}
