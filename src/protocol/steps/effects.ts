import type { Location } from '../diagnostic.js';
import type { Launch } from './launch.js';

/** What every step has. */
export interface StepBase {
  at: Location;
  name?: string;
}

/** What a step does, for the rules that apply to steps of any kind. */
export interface Effects {
  /** The buffers that it is meant only to read. */
  inputs: string[];
  /** The buffers that it may change. Before the build, that is every buffer that a kernel is given. */
  writes: string[];
  /** Those of `writes` whose whole contents it replaces. */
  replaces: string[];
  /** Set where it uses further buffers, which are known only after the build. */
  open?: boolean;
  /** How a message names what it does that no event can time. Absent where events see all of it. */
  unseen?: string;
  launches?: Launch[];
}
