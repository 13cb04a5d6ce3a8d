// The parameters that a benchmark's `weight` depends on tell the shapes of a workload apart, and are not for a search
// to choose. A setting is then a case in each shape, and is judged by their total time.

import { parse } from '../../core/expression/syntax/parse.js';
import { namesIn } from '../../core/expression/syntax/tree.js';
import { InputError } from '../../core/protocol/errors.js';
import type { Parameters } from '../../core/stored/results.js';
import type { Task } from '../../pipeline/execute/task.js';
import type { Case } from '../../pipeline/plan/case.js';
import type { Space } from '../../pipeline/plan/matrix/space.js';
import { type Group, groupBy } from '../../pipeline/results/group-by.js';
import type { Benchmark } from '../../pipeline/suite/model.js';
import { problemSize } from '../check/affordable.js';
import { type Random, seededRandom, shuffled, take } from './random.js';
import { caseAt, type Point, type Region, regionsOf, type Shape } from './search-space.js';

type Bind = (cases: Case[]) => Task[];

/** Some settings are skipped, so a few are bound to find one that tells the weight. */
const LOOKED_AT = 20;

/** Those that the weight uses, also through `let`, and those that move together with them. */
export function shapeNames({ weight, lets, axes }: Benchmark): string[] {
  const used = new Set(weight ? namesIn(parse(weight)) : []);
  for (const { name, value } of lets.toReversed())
    if (used.has(name)) for (const each of namesIn(parse(value))) used.add(each);
  return axes
    .map(({ names }) => names.map(({ name }) => name))
    .filter((names) => names.some((name) => used.has(name)))
    .flat();
}

/** The same setting in another shape. */
function pointIn({ rows }: Shape, point: Point): Point {
  return point.map((row, axis) => rows[axis] ?? row);
}

function only(parameters: Parameters, keep: (name: string) => boolean): Parameters {
  return Object.fromEntries(Object.entries(parameters).filter(([name]) => keep(name)));
}

/** Joins the regions of a workload's shapes. The heaviest stands for them all, with the settings that each has. */
function joined(regions: Group<Region>, per: string[], tasksOf: Bind): Region {
  const [{ space }] = regions;
  const names = shapeNames(space.benchmark);
  const isShape = space.benchmark.axes.map((axis) => axis.names.some(({ name }) => names.includes(name)));
  const all = regions.map((region) => {
    const drawn = take(shuffled(region.points, seededRandom(0)), LOOKED_AT);
    const [task] = tasksOf(drawn.map((point) => caseAt(region, point)));
    const weight = task?.settings.weight;
    return {
      region,
      parameters: only(region.fixed, (name) => !per.includes(name)),
      rows: isShape.map((is, axis) => (is ? drawn[0]?.[axis] : undefined)),
      weightless: weight === 0,
      heaviness: task ? (weight ?? 0) * (problemSize(task) + 1) : 0,
    };
  });
  all.sort((a, b) => b.heaviness - a.heaviness);
  const [lead, ...others] = all as Group<(typeof all)[number]>;
  const timed: Group<Shape> = [lead, ...others.filter(({ weightless }) => !weightless)];
  const isEverywhere = (point: Point): boolean =>
    all.every((shape) => space.contains(Int32Array.from(pointIn(shape, point))));
  const points = lead.region.points.filter(isEverywhere);
  if (points.length === 0)
    throw new InputError(
      `\`where\` leaves no setting of \`${space.benchmark.name}\` that is a case for all its weights\n  hint: tune each apart with --per ${names.join(',')}`,
    );
  return {
    ...lead.region,
    fixed: only(lead.region.fixed, (name) => per.includes(name)),
    size: Math.round((lead.region.size * points.length) / lead.region.points.length),
    points,
    contains: (point) => lead.region.contains(point) && isEverywhere(point),
    workload: { timed, untimed: others.filter(({ weightless }) => weightless) },
  };
}

/** One for each value of `per`. */
export function searchedRegions(space: Space, per: string[], random: Random, tasksOf: Bind): Region[] {
  const names = shapeNames(space.benchmark);
  const regions = regionsOf(space, [...per, ...names], random);
  if (names.length === 0) return regions;
  return groupBy(regions, ({ fixed }) => JSON.stringify(per.map((name) => fixed[name]))).map((own) =>
    joined(own, per, tasksOf),
  );
}

/** Whether a setting's figure is the total of several cases. */
export function isTotal({ workload }: Region): boolean {
  return (workload?.timed.length ?? 0) > 1;
}

/** The cases that a setting is timed in. The first is the point's own. */
export function timedCases(region: Region, point: Point): Group<Case> {
  const others = region.workload?.timed.slice(1) ?? [];
  return [caseAt(region, point), ...others.map((shape) => caseAt(region, pointIn(shape, point)))];
}

/** The setting's cases that have no weight, and must only run and be right. */
export function untimedCases(region: Region, point: Point): Case[] {
  return (region.workload?.untimed ?? []).map((shape) => caseAt(region, pointIn(shape, point)));
}
