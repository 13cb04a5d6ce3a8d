// Each case's speed-up over its benchmark's baseline.

import { caseKey } from '../../core/stored/identity.js';
import type { CaseResult, MeasuredCase, Results, Speedup } from '../../core/stored/results.js';
import { type Figure, intervalOf, ratioOf, sampledFigure } from './ratio.js';
import { timeOf } from './rounds.js';
import { areTwins } from './twins.js';
import { TRUST, trustIn } from './warnings.js';

function timeFigure(result: MeasuredCase): Figure {
  return { ...sampledFigure(result), interval: result.time.interval };
}

function speedupOf(own: MeasuredCase, base: MeasuredCase): Speedup | undefined {
  const ratio = ratioOf(timeFigure(own), timeFigure(base));
  if (!ratio || areTwins(own, base)) return undefined;
  if (trustIn(own) === TRUST.impossible || trustIn(base) === TRUST.impossible) return undefined;
  const value = ratio.paired ? Math.exp(ratio.overall) : timeOf(base) / timeOf(own);
  return own.time.interval?.low && base.time.interval?.low
    ? { value, interval: intervalOf(ratio) }
    : { value };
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
