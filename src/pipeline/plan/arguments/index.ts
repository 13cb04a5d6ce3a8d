import type { Argument } from '../../../core/protocol/arguments.js';
import type { OfKind } from '../../../core/protocol/kinds.js';
import type { ArgumentSpec } from '../../suite/arguments/index.js';
import type { Binder } from '../bind/binder.js';
import type { BufferPlans } from '../bind/views.js';
import * as local from './local.js';
import * as none from './null.js';
import * as plain from './plain.js';
import * as sampler from './sampler.js';
import * as typed from './typed.js';

interface ArgumentKind<S> {
  /** Throws a fault, and gives nothing where the argument is not known yet. */
  bind(spec: S, binder: Binder, plans: BufferPlans): Argument | undefined;
}

const KINDS: { [K in ArgumentSpec['kind']]: ArgumentKind<OfKind<ArgumentSpec, K>> } = {
  null: none,
  plain,
  local,
  sampler,
  typed,
};

export function bindArgument(spec: ArgumentSpec, binder: Binder, plans: BufferPlans): Argument | undefined {
  const kind: ArgumentKind<ArgumentSpec> = KINDS[spec.kind];
  return binder.attempt(() => kind.bind(spec, binder, plans));
}
