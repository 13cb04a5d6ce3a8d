import { ROUNDING } from '../../expression/evaluate.js';
import type { PageWriter } from '../../expression/fill.js';
import type { FloatName } from '../../protocol/element.js';
import type { Fill } from '../../protocol/fills.js';
import type { OfKind } from '../../protocol/kinds.js';
import type { Allocation } from '../memory/allocations.js';
import type { HostContext } from './context.js';
import { keyOf, randomWriter } from './random-data.js';

type Normal = OfKind<Fill, 'normal'>;

/** By the Box–Muller transform, from two uniform draws for each index. */
export function writer(
  { mean, deviation }: Normal,
  { plan }: Allocation,
  { request }: HostContext,
): PageWriter {
  const round = ROUNDING[plan.type.scalar as FloatName];
  const draws = ['radius', 'angle'].map((part) =>
    randomWriter(keyOf(request.seed, `${plan.name} ${part}`), 'double'),
  );
  return (page, start) => {
    const [radii, angles] = draws.map((draw) => {
      const shares = new Float64Array(page.length);
      draw(shares, start);
      return shares;
    }) as [Float64Array, Float64Array];
    for (let at = 0; at < page.length; at++) {
      const radius = Math.sqrt(-2 * Math.log(1 - (radii[at] as number)));
      page[at] = round(mean + deviation * radius * Math.cos(2 * Math.PI * (angles[at] as number)));
    }
  };
}

export function contentsName({ mean, deviation }: Normal, _: Allocation, { request }: HostContext): string {
  return `normal ${request.seed} ${mean} ${deviation}`;
}
