import type { OfKind } from '../../protocol/kinds.js';
import type { FillSpec } from '../../suite/fills/index.js';
import type { Binder } from '../bind/binder.js';
import type { FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';
import * as file from './file.js';
import * as formula from './formula.js';
import * as list from './list.js';
import * as poison from './poison.js';
import * as random from './random.js';

interface FillKind<S> {
  /** Nothing where the fill is faulty or not known yet. */
  bind(spec: S, binder: Binder, target: FillTarget): BoundFill | undefined;
}

const KINDS: { [K in FillSpec['kind']]: FillKind<OfKind<FillSpec, K>> } = {
  poison,
  list,
  file,
  random,
  formula,
};

export function bindFill(spec: FillSpec, binder: Binder, target: FillTarget): BoundFill | undefined {
  const kind: FillKind<FillSpec> = KINDS[spec.kind];
  return kind.bind(spec, binder, target);
}
