import type { Fill } from '../../protocol/fills.js';
import type { OfKind } from '../../protocol/kinds.js';
import type { Fields } from '../fields.js';
import type { Tree } from '../yaml/tree.js';
import * as file from './file.js';
import * as formula from './formula.js';
import * as list from './list.js';
import * as poison from './poison.js';
import * as random from './random.js';

export type FillSpec =
  poison.PoisonSpec | list.ListSpec | file.FileSpec | random.RandomSpec | formula.FormulaSpec;

interface FillKind<S> {
  /** Nothing where the node is of another kind. */
  read(node: Tree, fields: Fields): S | undefined;
  /** Whether a buffer with this fill can do without a `length`. */
  givesLength?: boolean;
}

/** They are tried in this order. */
const KINDS: { [K in (Fill | FillSpec)['kind']]: FillKind<OfKind<FillSpec, K>> } = {
  poison,
  list,
  file,
  random,
  formula,
};

export function readFill(node: Tree, fields: Fields): FillSpec {
  return fields.firstOf<FillSpec>(KINDS, node);
}

export function givesLength({ kind }: FillSpec): boolean {
  return KINDS[kind].givesLength ?? false;
}
