// What a benchmark measures, for those whose suite does not say. Only metrics and steps decide, never names.

import type { MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { bestOf } from './best.js';
import type { Quantity } from './figure.js';
import { bufferTotal } from './sizes.js';

/** In the order of a report. Groups of other names follow these. */
export const USUAL_GROUPS = [
  'device memory',
  'on-chip memory',
  'arithmetic',
  'matrix',
  'transfers',
  'launches',
] as const;

/** No cache is larger than this. */
const LARGEST_CACHE = 96 * 2 ** 20;

/** In nanoseconds. A kernel of one work-item that takes longer is doing work of its own. */
const LONGEST_LAUNCH = 1e6;

/** The three matrices of a product of 2mnk operations hold mk, kn and mn elements, whose product is (mnk)². */
function isMatrixProduct({ sizes, work }: MeasuredCase): boolean {
  const buffers = Object.values(sizes?.buffers ?? {});
  const products = (work?.flops ?? work?.ops ?? 0) / 2;
  const elementSize = Math.cbrt(buffers.reduce((a, b) => a * b, 1) / products ** 2);
  return buffers.length === 3 && [1, 2, 4, 8].some((size) => Math.abs(elementSize - size) < 1e-9);
}

/** Buffers this small get the warning `cache`, unless the suite says that a cache is what it measures. */
function isMeantForCache(result: MeasuredCase): boolean {
  const warned = result.warnings.some(({ code }) => code === 'cache');
  return !warned && result.cache !== 'cold' && (bufferTotal(result) ?? Infinity) < LARGEST_CACHE;
}

function isBareLaunch({ sizes, time }: MeasuredCase): boolean {
  const single = sizes?.steps === 1 && sizes.launches[0]?.global.every((size) => size === 1) === true;
  return single && time.median < LONGEST_LAUNCH;
}

/** Several steps on the host's clock, which may mix transfers with kernels. */
function isPipeline({ timer, sizes }: MeasuredCase): boolean {
  return timer === 'host' && (sizes?.steps ?? 1) > 1;
}

/** Undefined for a benchmark that is like none of the usual groups. `cases` is not empty. */
export function deriveGroup(
  cases: MeasuredCase[],
  headline: Quantity,
): (typeof USUAL_GROUPS)[number] | undefined {
  if (cases.every(({ sizes }) => sizes?.launches.length === 0)) return 'transfers';
  if (headline.kind === 'time') return cases.every(isBareLaunch) ? 'launches' : undefined;
  if (headline.kind === 'custom' || headline.name === 'items' || cases.every(isPipeline)) return undefined;
  if (headline.name !== 'bytes') return cases.every(isMatrixProduct) ? 'matrix' : 'arithmetic';
  const bests = groupBy(cases, ({ device }) => device).flatMap((own) => bestOf(own, headline, []) ?? []);
  return bests.every(({ result }) => isMeantForCache(result)) ? 'on-chip memory' : 'device memory';
}
