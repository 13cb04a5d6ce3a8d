import { ROUNDING } from '../../core/expression/compiler/rounding.js';
import type { PageWriter } from '../../core/expression/fill.js';
import { componentsOf, type FloatName } from '../../core/protocol/element.js';
import type { Fill } from '../../core/protocol/fills.js';
import type { OfKind } from '../../core/protocol/kinds.js';
import type { Allocation } from '../memory/allocations.js';
import type { HostContext } from './context.js';
import { keyOf, randomWriter, type Words, wordsOf } from './random-data.js';
import { unevenBetween } from './uneven.js';

type Normal = OfKind<Fill, 'normal'>;

/** In standard deviations. The few large values then lie in the tails, and those at the ends about 7 out. */
const UNEVEN_REACH = 9;
/** Values from one half stop here, so that a row's outermost is often repeated. */
const PLATEAU = 2;

/** By the Box–Muller transform, from two uniform draws for each index. */
export function writer(
  { mean, deviation, salt = '', spread, halved }: Normal,
  { plan }: Allocation,
  { request }: HostContext,
): PageWriter {
  const round = ROUNDING[plan.type.scalar as FloatName];
  const words = (part: string): Words => wordsOf(keyOf(request.seed, `${plan.name}${salt} ${part}`));
  if (spread === 'uneven') {
    const range: [number, number] = [mean - UNEVEN_REACH * deviation, mean + UNEVEN_REACH * deviation];
    return unevenBetween(words('radius'), plan.type.scalar, componentsOf(plan), range, halved, mean);
  }
  const side = Number(spread === 'upper') - Number(spread === 'lower');
  const draws = ['radius', 'angle'].map((part) => randomWriter(words(part), 'double'));
  return (page, start) => {
    const [radii, angles] = draws.map((draw) => {
      const shares = new Float64Array(page.length);
      draw(shares, start);
      return shares;
    }) as [Float64Array, Float64Array];
    for (let at = 0; at < page.length; at++) {
      const radius = Math.sqrt(-2 * Math.log(1 - (radii[at] as number)));
      const offset = deviation * radius * Math.cos(2 * Math.PI * (angles[at] as number));
      page[at] = round(mean + (side ? side * Math.min(Math.abs(offset), PLATEAU * deviation) : offset));
    }
  };
}

export function contentsName(
  { mean, deviation, salt, spread, halved }: Normal,
  _: Allocation,
  { request }: HostContext,
): string {
  return `normal ${request.seed} ${mean} ${deviation} ${salt} ${spread} ${halved}`;
}
