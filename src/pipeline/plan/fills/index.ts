import type { Expression } from '../../../core/protocol/expression.js';
import type { OfKind } from '../../../core/protocol/kinds.js';
import type { FillSpec } from '../../suite/fills/index.js';
import type { Binder } from '../bind/binder.js';
import type { FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';
import * as fields from './fields.js';
import * as file from './file.js';
import * as formula from './formula.js';
import * as list from './list.js';
import * as normal from './normal.js';
import * as permutation from './permutation.js';
import * as poison from './poison.js';
import * as random from './random.js';

interface FillKind<S> {
  /** Nothing where the fill is faulty or not known yet. */
  bind(spec: S, binder: Binder, target: FillTarget, inner: typeof bindFill): BoundFill | undefined;
}

const KINDS: { [K in FillSpec['kind']]: FillKind<OfKind<FillSpec, K>> } = {
  poison,
  list,
  file,
  random,
  normal,
  permutation,
  fields,
  formula,
};

/** A buffer's fill as it is meant. A parameter or a `let` value hides a fill of the same name. */
function meant(spec: FillSpec, binder: Binder, { type }: FillTarget): FillSpec {
  const hidden = 'word' in spec && spec.word && binder.scope.lookup(spec.word.text);
  const fill: FillSpec = hidden ? { kind: 'formula', expression: spec.word as Expression } : spec;
  if (!type?.struct || fill.kind === 'poison' || fill.kind === 'file' || fill.kind === 'fields') return fill;
  const { at } =
    'at' in fill ? fill : fill.kind === 'list' ? (fill.values[0] as Expression) : fill.expression;
  return { kind: 'fields', at, fields: [{ name: '', at, fill }] };
}

export function bindFill(written: FillSpec, binder: Binder, target: FillTarget): BoundFill | undefined {
  const spec = meant(written, binder, target);
  const kind: FillKind<FillSpec> = KINDS[spec.kind];
  return kind.bind(spec, binder, target, bindFill);
}
