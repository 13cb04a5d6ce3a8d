import type { ListSpec } from '../../suite/fills/list.js';
import { allKnown, type Binder } from '../bind/binder.js';
import { bindScalar, type FillTarget } from '../bind/values.js';
import type { BoundFill } from './bound-fill.js';

export function bind(spec: ListSpec, binder: Binder, { scalar }: FillTarget): BoundFill | undefined {
  const values = allKnown(spec.values.map((value) => bindScalar(binder, value, scalar)));
  return values && { fill: { kind: 'list', values }, data: { count: values.length, repeats: true } };
}
