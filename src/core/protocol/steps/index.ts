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

/** A kernel that is given an arena may read any of its views, and write any that lacks `access: read`. */
function throughViews(own: Effects, aliases: Aliases): Effects {
  const reached = (names: string[], part: 'holders' | 'readOnly'): string[] =>
    names.flatMap(
      (name) => aliases.find((each) => each.name === name)?.[part] ?? (part === 'holders' ? name : []),
    );
  const spared = own.launches ? reached(own.writes, 'readOnly') : [];
  const writes = reached(own.writes, 'holders').filter((name) => !spared.includes(name));
  const inputs = [...reached(own.inputs, 'holders'), ...spared].filter(
    (name) => own.inputs.includes(name) || !writes.includes(name),
  );
  return { ...own, inputs, writes };
}

export function effects(step: Step): Effects {
  const kind: StepKind<Step> = KINDS[step.kind];
  const own = kind.effects(step);
  return step.aliases ? throughViews(own, step.aliases) : own;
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
