// What a search's winner gains over the setting that it started from.

import { describeParameters } from '../../../core/stored/identity.js';
import type { Search } from '../../../core/stored/results.js';
import { directionOf } from '../../results/ratio.js';
import { formatRatio } from './units.js';

type Gain = NonNullable<Search['gain']>;

export function isLoss({ speedup, interval }: Gain): boolean {
  return speedup < 1 && directionOf(interval) !== 'level';
}

export function describeSearchGain(gain: Gain): string {
  const { over, speedup, interval, pinned } = gain;
  const setting = pinned ? `today's setting with your --set of ${pinned.join(' and ')}` : "today's setting";
  const today = `${setting}, ${describeParameters(over) || 'the suite as it is'}`;
  if (directionOf(interval) === 'level') return `It is not shown to be faster than ${today}.`;
  const ratio = `${formatRatio(speedup)} as fast (${formatRatio(interval.low)} to ${formatRatio(interval.high)})`;
  return isLoss(gain) ? `It is only ${ratio} as ${today}, so keep that.` : `It is ${ratio} as ${today}.`;
}
