import type { Argument } from '../../../core/protocol/arguments.js';
import type { OfKind } from '../../../core/protocol/kinds.js';
import type { Fields } from '../fields.js';
import type { Tree } from '../yaml/tree.js';
import * as local from './local.js';
import * as none from './null.js';
import * as plain from './plain.js';
import * as sampler from './sampler.js';
import * as typed from './typed.js';

export type ArgumentSpec =
  none.NullSpec | plain.PlainSpec | local.LocalSpec | sampler.SamplerSpec | typed.TypedSpec;

interface ArgumentKind<S> {
  /** Nothing where the node is of another kind. */
  read(node: Tree, fields: Fields): S | undefined;
}

/** A buffer and a number are both written as a plain expression. */
type WrittenKind = Exclude<(Argument | ArgumentSpec)['kind'], 'buffer' | 'number'>;

/** They are tried in this order. */
const KINDS: { [K in WrittenKind]: ArgumentKind<OfKind<ArgumentSpec, K>> } = {
  null: none,
  plain,
  local,
  sampler,
  typed,
};

export function readArgument(node: Tree, fields: Fields): ArgumentSpec {
  return fields.firstOf<ArgumentSpec>(KINDS, node);
}
