// The work of a run as its simulated kernels did it: for a case that declares none, and to hold declared work to.

import type { Explanation } from '../../core/stored/explanation.js';
import type { Simulation } from '../../core/stored/profile.js';
import type { MeasuredCase, Warning } from '../../core/stored/results.js';
import { formatCount, formatSize } from '../../pipeline/report/text/units.js';

export type RunWork = NonNullable<Explanation['work']>;

/** With a larger standard error, the sampled groups differ too much for an estimate. */
const ROUGH = 0.15;
/** A multiply-add counted as one, or stores forgotten, is a factor of two. Customary counts are off by less. */
const FAR = 1.8;

function sum(values: (number | undefined)[]): number {
  return values.reduce((total: number, value = 0) => total + value, 0);
}

function added<T extends object>(parts: T[]): T {
  const totals: Record<string, number> = {};
  for (const [name, count] of parts.flatMap(Object.entries)) totals[name] = (totals[name] ?? 0) + count;
  return totals as T;
}

/** Whether its totals can be quoted. Groups that wait for each other, or share out work, are not themselves on their own. */
export function isSound({ work, error }: Simulation): boolean {
  return work !== undefined && error <= ROUGH;
}

/** Nothing unless every kernel was counted. */
export function countedWork({ profiles = [] }: MeasuredCase): RunWork | undefined {
  const all = profiles.flatMap(({ simulation }) =>
    simulation?.work ? { ...simulation.work, simulation } : [],
  );
  if (all.length === 0 || all.length < profiles.length) return undefined;
  const costs = all.map(({ simulation }) => sum(simulation.lines.map(({ cost }) => cost)));
  const errors = all.map(({ simulation }, at) => simulation.error * (costs[at] ?? 0));
  return {
    operations: added(all.map(({ operations }) => operations)),
    moved: added(all.map(({ moved }) => moved)),
    touched: added(all.map(({ touched }) => touched)),
    error: Math.hypot(...errors) / sum(costs) || 0,
  };
}

/** Nothing where it is too rough to judge by. */
export function estimatedWork(result: MeasuredCase): RunWork | undefined {
  const work = countedWork(result);
  return work && work.error <= ROUGH ? work : undefined;
}

/** The type of arithmetic that the run does the most of, floats before integers. */
export function mainArithmetic({ operations }: RunWork): { type: string; amount: number } | undefined {
  const { fp32 = 0, fp64 = 0, int32 = 0 } = operations;
  const [type, amount] = fp64 > fp32 / 2 ? ['fp64', fp64] : fp32 > 0 ? ['fp32', fp32] : ['int32', int32];
  return amount > 0 ? { type, amount } : undefined;
}

/** Declared bytes may be anything from those that the run touches to all that it moves. */
export function workWarnings(result: MeasuredCase): Warning[] {
  const work = estimatedWork(result);
  if (!work || result.profiles?.some(({ simulation }) => simulation?.partial)) return [];
  const { fp32, fp64, special } = work.operations;
  const ranges = [
    {
      name: 'bytes',
      format: formatSize,
      least: work.touched.read + work.touched.written,
      most: sum(Object.values(work.moved)),
    },
    { name: 'flops', format: formatCount, least: sum([fp32, fp64]), most: sum([fp32, fp64, special]) },
  ];
  return ranges.flatMap(({ name, format, least, most }) => {
    const declared = result.work?.[name];
    if (!declared || (declared * FAR > least && declared < most * FAR)) return [];
    return {
      code: 'work',
      message: `the benchmark declares ${format(declared)} as its \`${name}\`, and its kernels were counted at about ${format(declared < least ? least : most)}`,
      remedy: `correct \`${name}\`, or say \`expect: work\` if it is meant as the useful work alone`,
    };
  });
}
