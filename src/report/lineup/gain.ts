// A case's speed-up over its benchmark's `baseline` case. That between devices is in speedup.ts.

import { LEAST_EFFECT } from '../../compare/verdict.js';
import { caseKey } from '../../stored/identity.js';
import type { CaseResult, Speedup } from '../../stored/results.js';
import { formatParameters } from '../text/parameters.js';
import { formatRatio } from '../text/units.js';
import type { Column } from './columns.js';
import { marksOf } from './doubts.js';
import { benchmarkKey } from './group.js';
import { formatSpeedup, isWithin } from './speedup.js';

export interface Gain extends Speedup {
  /** The baseline's values: `variant=naive`. */
  over: string;
  /** The baseline case's warnings, which put the speed-up in doubt too. */
  marks: string[];
}

export function gainOf(result: CaseResult, { cases, sources }: Column): Gain | undefined {
  if (result.status !== 'ok' || !result.speedup) return undefined;
  const baseline = sources.get(benchmarkKey(result))?.baseline;
  if (!baseline) return undefined;
  const base = cases.get(caseKey({ ...result, parameters: { ...result.parameters, ...baseline } }));
  return {
    ...result.speedup,
    over: formatParameters(baseline),
    marks: base?.status === 'ok' ? marksOf(base) : [],
  };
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

/** `baseline noisy`, unless the case has those warnings itself. */
export function baselineDoubt({ marks }: Gain, result: CaseResult): string {
  const own = result.status === 'ok' ? marksOf(result) : [];
  const others = marks.filter((code) => !own.includes(code));
  return others.length > 0 ? `baseline ${others.join(', ')}` : '';
}

/** `3.21× (3.10 to 3.32) over variant=naive` */
export function describeGain(result: CaseResult, column: Column): string | undefined {
  const gain = gainOf(result, column);
  if (!gain) return undefined;
  const text = [formatGain(gain), formatGainInterval(gain), 'over', gain.over].filter(Boolean).join(' ');
  return [text, baselineDoubt(gain, result)].filter(Boolean).join('; ');
}
