// A case's speed-up over its benchmark's `baseline` case. That between devices is in speedup.ts.

import { caseKey } from '../../../core/stored/identity.js';
import type { CaseResult, FailedCase, Speedup, Warning } from '../../../core/stored/results.js';
import { directionOf } from '../../results/ratio.js';
import { timeOf } from '../../results/rounds.js';
import { areTwins } from '../../results/twins.js';
import { isAboutCode, TRUST, trustIn } from '../../results/warnings.js';
import { formatParameters } from '../text/parameters.js';
import { formatRatio } from '../text/units.js';
import type { Column } from './columns.js';
import { codesOf, doubtsOf, marksOf } from './doubts.js';
import { benchmarkKey } from './group.js';
import { formatSpeedup } from './speedup.js';

export interface Gain extends Speedup {
  /** The baseline's values: `variant=naive`. */
  over: string;
  /** The warnings that only the baseline case has, since they put the speed-up in doubt too: `baseline noisy`. */
  doubts: Warning[];
}

/** Nothing where the benchmark names no baseline. `base` is absent where that case was not run. */
function baselineFor(result: CaseResult, column: Column): { over: string; base?: CaseResult } | undefined {
  const baseline = column.sources.get(benchmarkKey(result))?.baseline;
  if (!baseline) return undefined;
  const base = column.cases.get(caseKey({ ...result, parameters: { ...result.parameters, ...baseline } }));
  return { over: formatParameters(baseline), base };
}

export function gainOf(result: CaseResult, column: Column): Gain | undefined {
  const baseline = baselineFor(result, column);
  if (result.status !== 'ok' || !result.speedup || !baseline) return undefined;
  const { over, base } = baseline;
  const own = marksOf(result);
  const doubts = (base?.status === 'ok' ? doubtsOf(base) : [])
    .filter((warning) => !isAboutCode(warning) && !own.includes(warning.code))
    .map((warning) => ({ ...warning, code: `baseline ${warning.code}` }));
  return { ...result.speedup, over, doubts };
}

const FAILURES: Record<FailedCase['status'], string> = {
  invalid: 'is invalid',
  skipped: 'was skipped',
  error: 'ended in an error',
  crashed: 'crashed',
  timeout: 'timed out',
};

/** What keeps a case from being a baseline. It completes "the baseline case …". */
function whyUnusable(base: CaseResult | undefined): string | undefined {
  if (!base) return 'was not run';
  if (base.status !== 'ok') return FAILURES[base.status];
  if (trustIn(base) === TRUST.impossible) return 'has an impossible rate';
  return timeOf(base) > 0 ? undefined : 'is too short for its timer';
}

/** Why a case's baseline gives it no speed-up. A cause in the case itself is left to its warnings. */
export function lackOfGain(result: CaseResult, column: Column): { over: string; why: string } | undefined {
  const baseline = baselineFor(result, column);
  if (result.status !== 'ok' || result.speedup || !baseline || whyUnusable(result)) return undefined;
  const { over, base } = baseline;
  if (base === result) return undefined;
  if (base && areTwins(base, result)) return { over, why: 'is the same case' };
  return { over, why: whyUnusable(base) ?? 'is in another shard, which `bench merge` joins' };
}

/** `3.21×`, or `≈ 1.02×` where the gap may be noise or is too small to count. */
export function formatGain({ value, interval = { low: value, high: value } }: Gain): string {
  return formatSpeedup({ ratio: value, tie: directionOf(interval) === 'level' });
}

/** `(3.10 to 3.32)`, or nothing where there is no interval. */
export function formatGainInterval({ interval }: Gain): string {
  const ends = interval && [interval.low, interval.high].map((end) => formatRatio(end).replace('×', ''));
  return ends ? `(${ends.join(' to ')})` : '';
}

/** `3.21× (3.10 to 3.32) over variant=naive`, or `no ratio to variant=naive, which is invalid` */
export function describeGain(result: CaseResult, column: Column): string | undefined {
  const gain = gainOf(result, column);
  const lack = lackOfGain(result, column);
  if (!gain) return lack && `no ratio to ${lack.over}, which ${lack.why}`;
  const text = [formatGain(gain), formatGainInterval(gain), 'over', gain.over].filter(Boolean).join(' ');
  return [text, ...codesOf(gain.doubts)].join('; ');
}
