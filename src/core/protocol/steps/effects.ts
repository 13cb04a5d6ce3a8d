import type { Location } from '../diagnostic.js';
import type { OfKind } from '../kinds.js';
import type { Area } from './area.js';
import type { Step } from './index.js';

/** For each buffer that shares memory: the holders that a step reaches through it. */
export type Aliases = { name: string; holders: string[] }[];

/** What every step has. */
export interface StepBase {
  at: Location;
  name?: string;
  /** Set by the worker, where the case has views. */
  aliases?: Aliases;
}

/** What a step itself does, apart from the steps inside it, for the rules that apply to steps of any kind. */
export interface Effects {
  /** The buffers that it is meant only to read. */
  inputs: string[];
  /** The buffers that it may change. Before the build, that is every buffer that a kernel is given. */
  writes: string[];
  /** Those of `writes` whose whole contents it replaces. */
  replaces: string[];
  /** Set where it touches only these parts of its buffers. */
  areas?: Record<'inputs' | 'writes', Area>;
  /** Set where it uses further buffers, which are known only after the build. */
  open?: boolean;
  /** How a message names what it does that no event can time. Absent where events see all of it. */
  unseen?: string;
  /** How a message names it, if the host has to wait in it although events can time it. */
  waits?: string;
  launches?: OfKind<Step, 'launch'>[];
  /** The steps inside it: all of them, and those that every run performs. */
  inner?: { all: Step[]; certain: Step[] };
}
