// The parts of a suite's model from which steps, fills and arguments are made. `model.ts` is made from those.

import type { Location } from '../../core/protocol/diagnostic.js';
import type { Loop, Value } from '../../core/protocol/expression.js';

/** Taken as written, but for `$name`. */
export interface Text {
  text: string;
  at: Location;
  /** Set where the field could not be read. */
  broken?: boolean;
}

/** Relative to `folder`, that of the suite's file. */
export interface Path extends Text {
  folder: string;
}

export interface Named {
  name: string;
  at: Location;
}

/** One parameter, or several whose values move together: a row holds a value for each name. */
export interface Axis {
  names: Named[];
  /** Empty only where a fault has been reported. */
  rows: Value[][];
}

export interface ProgramSpec {
  source?: { files: Path[] } | { code: Text } | { binary: Path };
  /** With `replaces`, the source's own definitions of the macro are left out. */
  defines: Map<string, Text & { replaces?: boolean }>;
  options?: Text;
  target?: Text;
}

export type LoopSpec = Loop & Named;
