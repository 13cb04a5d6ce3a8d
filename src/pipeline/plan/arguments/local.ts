import type { Argument } from '../../../core/protocol/arguments.js';
import type { LocalSpec } from '../../suite/arguments/local.js';
import type { Binder } from '../bind/binder.js';

export function bind(spec: LocalSpec, binder: Binder): Argument | undefined {
  const bytes = binder.whole(spec.bytes, 'a size of local memory', 1);
  return bytes === undefined ? undefined : { at: spec.bytes.at, kind: 'local', bytes };
}
