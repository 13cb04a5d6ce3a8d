import type { Argument } from '../../../core/protocol/arguments.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import type { SamplerSpec } from '../../suite/arguments/sampler.js';
import type { Binder } from '../bind/binder.js';

export function bind(spec: SamplerSpec, binder: Binder): Argument | undefined {
  const normalized = binder.condition(spec.normalized, false);
  const addressing = binder.choice(spec.addressing, [
    'clamp-to-edge',
    'none',
    'clamp',
    'repeat',
    'mirrored-repeat',
  ]);
  const filter = binder.choice(spec.filter, ['nearest', 'linear']);
  if (normalized === undefined || !addressing || !filter) return undefined;
  if (!normalized && addressing.endsWith('repeat'))
    fail(spec.at, `\`${addressing}\` works only on normalized coordinates`, 'add `normalized: true`');
  return { at: spec.at, kind: 'sampler', sampler: { normalized, addressing, filter } };
}
