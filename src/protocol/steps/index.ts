import type { OfKind } from '../kinds.js';
import * as allocate from './allocate.js';
import * as copy from './copy.js';
import type { Effects } from './effects.js';
import * as fill from './fill.js';
import * as launch from './launch.js';

export type Step = launch.Launch | copy.Copy | fill.FillStep | allocate.Allocate;

interface StepKind<S> {
  effects(step: S): Effects;
}

const KINDS: { [K in Step['kind']]: StepKind<OfKind<Step, K>> } = { launch, copy, fill, allocate };

export function effects(step: Step): Effects {
  const kind: StepKind<Step> = KINDS[step.kind];
  return kind.effects(step);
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
  const all = lists.flat().map(effects);
  return {
    uses: new Set(all.flatMap(({ inputs, writes }) => [...writes, ...inputs])),
    inputs: new Set(all.flatMap(({ inputs }) => inputs)),
    writes: new Set(all.flatMap(({ writes }) => writes)),
    replaces: new Set(all.flatMap(({ replaces }) => replaces)),
    open: all.some(({ open }) => open),
    launches: all.flatMap(({ launches = [] }) => launches),
  };
}
