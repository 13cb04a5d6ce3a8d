import type { OfKind } from '../kinds.js';
import * as allocate from './allocate.js';
import * as copy from './copy.js';
import type { Aliases, Effects } from './effects.js';
import * as fill from './fill.js';
import * as launch from './launch.js';

import * as program from './program.js';
import * as together from './together.js';
import * as until from './until.js';

export type Step =
  | launch.Launch
  | copy.Copy
  | fill.FillStep
  | allocate.Allocate
  | until.Until
  | together.Together
  | program.ProgramStep;

interface StepKind<S> {
  effects(step: S): Effects;
}

const KINDS: { [K in Step['kind']]: StepKind<OfKind<Step, K>> } = {
  launch,
  copy,
  fill,
  allocate,
  until,
  together,
  program,
};

export function holdersOf(name: string, aliases: Aliases = []): string[] {
  return aliases.find((each) => each.name === name)?.holders ?? [name];
}

/** A kernel that is given an arena may read or write any of its views. */
function throughViews(own: Effects, aliases: Aliases): Effects {
  const writes = own.writes.flatMap((name) => holdersOf(name, aliases));
  const inputs = own.inputs
    .flatMap((name) => holdersOf(name, aliases))
    .filter((name) => own.inputs.includes(name) || !writes.includes(name));
  return { ...own, inputs, writes };
}

/** On the buffers as the step names them. */
export function namedEffects(step: Step): Effects {
  const kind: StepKind<Step> = KINDS[step.kind];
  return kind.effects(step);
}

export function effects(step: Step): Effects {
  return step.aliases ? throughViews(namedEffects(step), step.aliases) : namedEffects(step);
}

/** These steps and all that stand inside them. One that a loop repeats is listed once. */
export function allSteps(...lists: Step[][]): Step[] {
  const found = new Set<Step>();
  const add = (step: Step): void => {
    if (found.size < found.add(step).size) effects(step).inner?.all.forEach(add);
  };
  for (const list of lists) list.forEach(add);
  return [...found];
}

/** The single steps that every run of these performs, as often as it does. */
export function certainSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => {
    const { inner } = effects(step);
    return inner ? certainSteps(inner.certain) : step;
  });
}

/** The single steps that a run performed, with each iteration that a loop with `until` made. */
export function performedSteps(steps: Step[], turns: Record<string, number> | undefined): Step[] {
  return steps.flatMap((step) => {
    const taken =
      step.kind === 'until' &&
      step.iterations.slice(0, turns?.[step.label] ?? 1).flatMap((iteration) => iteration.steps);
    const inner = taken || effects(step).inner?.certain;
    return inner ? performedSteps(inner, turns) : step;
  });
}

/** A text that is equal where two lists of steps do the same with the same buffers, wherever they were written. */
export function meaningOfSteps(steps: Step[]): string {
  return JSON.stringify(steps, (key, value) => {
    if (key === 'at' || key === 'aliases') return undefined;
    if (key === 'program') return value.key;
    return typeof value === 'bigint' ? `${value}` : value;
  });
}

/** The effects of several steps together. */
export interface Usage {
  /** Every buffer that they name. */
  uses: Set<string>;
  inputs: Set<string>;
  writes: Set<string>;
  replaces: Set<string>;
  open: boolean;
  launches: launch.Launch[];
}

export function usageOf(...lists: Step[][]): Usage {
  const all = allSteps(...lists).map(effects);
  return {
    uses: new Set(all.flatMap(({ inputs, writes }) => [...writes, ...inputs])),
    inputs: new Set(all.flatMap(({ inputs }) => inputs)),
    writes: new Set(all.flatMap(({ writes }) => writes)),
    replaces: new Set(all.flatMap(({ replaces }) => replaces)),
    open: all.some(({ open }) => open),
    launches: all.flatMap(({ launches = [] }) => launches),
  };
}
