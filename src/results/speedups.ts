// Each case's speed-up over its benchmark's baseline.

import { caseKey } from '../stored/identity.js';
import type { CaseResult, MeasuredCase, Results, Speedup } from '../stored/results.js';
import { areTwins } from './twins.js';
import { TRUST, trustIn } from './warnings.js';

/** The two cases' margins are independent, so they add in squares. */
function speedupOf(own: MeasuredCase, base: MeasuredCase): Speedup | undefined {
  const [time, baseTime] = [own.time[own.statistic], base.time[base.statistic]];
  if (!(time > 0 && baseTime > 0) || areTwins(own, base)) return undefined;
  if (trustIn(own) === TRUST.impossible || trustIn(base) === TRUST.impossible) return undefined;
  const value = baseTime / time;
  const [mine, theirs] = [own.time.interval, base.time.interval];
  if (!mine?.low || !theirs?.low) return { value };
  const down = Math.hypot(Math.log(baseTime / theirs.low), Math.log(mine.high / time));
  const up = Math.hypot(Math.log(theirs.high / baseTime), Math.log(time / mine.low));
  return { value, interval: { low: value / Math.exp(down), high: value * Math.exp(up) } };
}

/** Gives a speed-up to each case whose baseline case was measured on the same device, and is not its twin. */
export function withSpeedups(results: Results): Results {
  const titleOf = ({ suite, benchmark }: Pick<CaseResult, 'suite' | 'benchmark'>): string =>
    JSON.stringify([suite, benchmark]);
  const baselines = new Map(
    results.benchmarks?.flatMap((each) => (each.baseline ? [[titleOf(each), each.baseline]] : [])),
  );
  if (baselines.size === 0) return results;
  const byKey = new Map(results.cases.map((each) => [each.device + caseKey(each), each]));
  const cases = results.cases.map((each) => {
    const parameters = { ...each.parameters, ...baselines.get(titleOf(each)) };
    const base = byKey.get(each.device + caseKey({ ...each, parameters }));
    return each.status === 'ok' && base?.status === 'ok' && base !== each
      ? { ...each, speedup: speedupOf(each, base) }
      : each;
  });
  return { ...results, cases };
}
