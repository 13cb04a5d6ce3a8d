// A case's speed-up over its benchmark's `baseline` case. That between devices is in speedup.ts.

import { LEAST_EFFECT } from '../../compare/verdict.js';
import { isAboutCode } from '../../results/warnings.js';
import { caseKey } from '../../stored/identity.js';
import type { CaseResult, Speedup, Warning } from '../../stored/results.js';
import { formatParameters } from '../text/parameters.js';
import { formatRatio } from '../text/units.js';
import type { Column } from './columns.js';
import { codesOf, doubtsOf, marksOf } from './doubts.js';
import { benchmarkKey } from './group.js';
import { formatSpeedup, isWithin } from './speedup.js';

export interface Gain extends Speedup {
  /** The baseline's values: `variant=naive`. */
  over: string;
  /** The warnings that only the baseline case has, since they put the speed-up in doubt too: `baseline noisy`. */
  doubts: Warning[];
}

export function gainOf(result: CaseResult, { cases, sources }: Column): Gain | undefined {
  if (result.status !== 'ok' || !result.speedup) return undefined;
  const baseline = sources.get(benchmarkKey(result))?.baseline;
  if (!baseline) return undefined;
  const base = cases.get(caseKey({ ...result, parameters: { ...result.parameters, ...baseline } }));
  const own = marksOf(result);
  const doubts = (base?.status === 'ok' ? doubtsOf(base) : [])
    .filter((warning) => !isAboutCode(warning) && !own.includes(warning.code))
    .map((warning) => ({ ...warning, code: `baseline ${warning.code}` }));
  return { ...result.speedup, over: formatParameters(baseline), doubts };
}

/** `3.21×`, or `≈ 1.02×` where the gap may be noise or is too small to count. */
export function formatGain({ value, interval }: Gain): string {
  const tie = isWithin(value, LEAST_EFFECT) || (!!interval && interval.low <= 1 && interval.high >= 1);
  return formatSpeedup({ ratio: value, tie });
}

/** `(3.10 to 3.32)`, or nothing where there is no interval. */
export function formatGainInterval({ interval }: Gain): string {
  const ends = interval && [interval.low, interval.high].map((end) => formatRatio(end).replace('×', ''));
  return ends ? `(${ends.join(' to ')})` : '';
}

/** `3.21× (3.10 to 3.32) over variant=naive` */
export function describeGain(result: CaseResult, column: Column): string | undefined {
  const gain = gainOf(result, column);
  if (!gain) return undefined;
  const text = [formatGain(gain), formatGainInterval(gain), 'over', gain.over].filter(Boolean).join(' ');
  return [text, ...codesOf(gain.doubts)].join('; ');
}
