// What a case's run is given and asked for, as hashes by which two results can tell whether that was the same.

import { createHash } from 'node:crypto';
import type { Expression, Sequence } from '../../core/protocol/expression.js';
import { sourcesOf } from '../../core/protocol/fills.js';
import type { CheckPlan, Job } from '../../core/protocol/job.js';
import {
  allSteps,
  holdersOf,
  meaningOfSteps,
  namedEffects,
  type Step,
  usageOf,
} from '../../core/protocol/steps/index.js';
import type { DataIdentity, Problem } from '../../core/stored/facts.js';
import { contentsName } from '../fills/index.js';
import type { CheckedRun } from '../findings.js';
import { meaningOf } from '../memory/buffer-scope.js';
import type { OpenCase } from '../open-case.js';
import { namesRead } from '../stages.js';

function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 8);
}

function expressionsOf(over: Sequence): Expression[] {
  if ('count' in over) return [over.count];
  return 'values' in over ? over.values : [over.from, over.to, ...(over.by ? [over.by] : [])];
}

/** Equal where two checks ask the same, given equal contents of their buffers. */
export function meaningOfCheck({ condition, loops, sample, tolerance }: CheckPlan, job: Job): string {
  const shapes = loops.map(({ name, over }) => [
    name,
    Object.keys(over),
    'from' in over && over.progression,
    expressionsOf(over).length,
  ]);
  return JSON.stringify([
    meaningOf([condition, ...loops.flatMap(({ over }) => expressionsOf(over))], job),
    shapes,
    sample,
    tolerance,
  ]);
}

/** Which of an arena's views a kernel uses is not known, so an arena of several stands for none. */
function surelyReached({ aliases }: Step, names: string[]): string[] {
  return names.map((name) => {
    const [only = name, another] = holdersOf(name, aliases);
    return another ? name : only;
  });
}

/** The buffers that one step hands to another. A kernel that is launched again with the same arguments hands nothing on. */
export function intermediatesOf({ run, after }: Job): Set<string> {
  const used = (steps: Step[], role: 'inputs' | 'writes'): string[] =>
    allSteps(steps).flatMap((step) => surelyReached(step, namedEffects(step)[role]));
  const handedOn = new Set([...used(run, 'inputs'), ...used(after, 'inputs'), ...used(after, 'writes')]);
  const roles = new Map<string, string>();
  for (const launch of usageOf(run).launches) {
    for (const [place, argument] of (launch.args ?? []).entries()) {
      const role = `${launch.kernel} ${place}`;
      for (const name of argument.kind === 'buffer' ? surelyReached(launch, [argument.name]) : []) {
        if ((roles.get(name) ?? role) !== role) handedOn.add(name);
        roles.set(name, role);
      }
    }
  }
  return handedOn;
}

export function problemOf(open: OpenCase, { changed, references, buffers }: CheckedRun): Problem {
  const { job, usage, memory, start, checksums } = open;
  const fillRecipe = (name: string): unknown => {
    const allocation = memory.get(name);
    const { fill, type, length } = allocation.plan;
    const named =
      fill.kind === 'poison' ? '' : contentsName(fill, allocation, { ...open, request: { seed: 0 } });
    const formulas = (fill.kind === 'fields' ? fill.fields.map(([, each]) => each) : [fill]).flatMap(
      (each) => ('expression' in each ? each.expression : []),
    );
    return [name, type, length, named ?? [meaningOf(formulas, job), sourcesOf(fill).map(fillRecipe)]];
  };
  const identityOf = (name: string, computed: boolean): [string, DataIdentity] => {
    const stages = [
      ...(usage.setup.writes.has(name) ? ['setup' as const] : []),
      ...(computed ? ['reference' as const] : []),
    ];
    const steps = stages.map((stage) => [meaningOfSteps(job[stage]), [...usage[stage].uses].map(fillRecipe)]);
    const { fill } = memory.get(name).plan;
    const constant = steps.length === 0 && fill.kind === 'list' && fill.values.length === 1;
    const contents = digest((computed ? checksums.of(name) : start.checksumOf(name)).hash);
    return [name, { recipe: digest(fillRecipe(name), steps), contents, ...(constant && { constant }) }];
  };
  const [read, handedOn] = [namesRead(open), intermediatesOf({ ...job, after: [] })];
  const left = buffers.filter((each) => each.changed && !memory.get(each.name).plan.scratch);
  const isExpected = (name: string): boolean =>
    !usage.run.uses.has(name) && !changed.has(name) && (references.has(name) || !start.isPoison(name));
  // An output may grow or shrink with the way that the run is tuned, as partial sums do.
  const unsized = {
    ...job,
    buffers: job.buffers.map((plan) => ({ ...plan, length: 1, shape: undefined, image: undefined })),
  };
  return {
    checks: job.checks.map((check) => digest(meaningOfCheck(check, unsized))),
    given: Object.fromEntries(
      [...usage.run.uses].filter((name) => !start.isPoison(name)).map((name) => identityOf(name, false)),
    ),
    expected: Object.fromEntries(
      [...new Set([...read, ...usage.after.uses])]
        .filter(isExpected)
        .map((name) => identityOf(name, references.has(name))),
    ),
    outputs: left.flatMap(({ name }) => (read.includes(name) || !handedOn.has(name) ? name : [])),
    setup: [...new Set(usage.setup.launches.map(({ kernel }) => kernel))],
    ...(usage.after.launches.length > 0 && {
      after: {
        recipe: digest(meaningOfSteps(job.after)),
        contents: digest(left.filter(({ name }) => usage.after.uses.has(name)).map(({ hash }) => hash)),
      },
    }),
  };
}
