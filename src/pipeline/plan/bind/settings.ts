// How a case is to be measured.

import { fail } from '../../../core/protocol/diagnostic.js';
import type { Expression } from '../../../core/protocol/expression.js';
import type { Job } from '../../../core/protocol/job.js';
import { parseDuration, parsePercentage, quantityHint } from '../../../core/protocol/quantities.js';
import type { Statistic } from '../../../core/stored/measurement.js';
import { type Benchmark, EXPECTATIONS, type IterationsSpec } from '../../suite/model.js';
import type { Text } from '../../suite/model-parts.js';
import { allKnown, type Binder } from './binder.js';

/** The most samples of one case. */
const MAX_SAMPLES = 1_000_000;
const MAX_BATCH = 1_000_000;

/** Two samples for each default round at least; a thousand are plenty for a median, and keep files small. */
const DEFAULTS = { min: 10, max: 1000, time: 1e9, precision: 0.01 };
/** Long enough for a slow compiler or a check of gigabytes. The time allowed for sampling is added. */
const DEFAULT_TIMEOUT = 60e9;

/** Over all rounds. An exact count has `min` equal to `max`. */
export interface Iterations {
  min: number;
  max: number;
  /** Nanoseconds. */
  time: number;
  precision: number;
}

export interface Settings extends Pick<Job, 'timer' | 'batch' | 'cache' | 'warmup'> {
  statistic: Statistic;
  iterations: Iterations;
  /** Nanoseconds. */
  timeout: number;
  expect: string[];
  /** How often a workload runs the case, where the benchmark says. */
  weight?: number;
  /** Set where it declares `flops` or `ops`. */
  arithmetic?: string;
}

function bindDuration(binder: Binder, text: Text): number | undefined {
  return binder.parsed(
    text,
    (value) =>
      parseDuration(value) ?? fail(text.at, `\`${value}\` is not a duration`, quantityHint(value, '2s')),
  );
}

/** A duration is text, which may take a `$name`. Anything else is an expression for a count. */
function bindWarmup(binder: Binder, spec: Expression): Settings['warmup'] {
  if (spec.text.includes('$') || /^[\d.,]+\s*([nuµm]?s|m|min|h|sec\w*)$/.test(spec.text)) {
    const time = bindDuration(binder, spec);
    return time === undefined ? undefined : { time };
  }
  const runs = binder.whole(spec, 'a count of warm-up runs', 0);
  return runs === undefined ? undefined : { runs };
}

function bindIterations(binder: Binder, spec: IterationsSpec): Iterations | undefined {
  const [exact, least, most] = [spec.exact, spec.min, spec.max].map(
    (count) => count && (binder.whole(count, 'a count of samples', 1, MAX_SAMPLES) ?? null),
  );
  const time = spec.time ? bindDuration(binder, spec.time) : DEFAULTS.time;
  const text = spec.precision;
  const precision = text
    ? binder.parsed(
        text,
        (value) =>
          parsePercentage(value) ??
          fail(text.at, `\`${value}\` is not a percentage`, quantityHint(value, '0.5%')),
      )
    : DEFAULTS.precision;
  if (exact === null || least === null || most === null || time === undefined || precision === undefined)
    return undefined;
  const min = exact ?? least ?? Math.min(DEFAULTS.min, most ?? Infinity);
  const max = exact ?? most ?? Math.min(MAX_SAMPLES, Math.max(DEFAULTS.max, 10 * min));
  return binder.attempt(() =>
    min > max && spec.min
      ? fail(spec.min.at, `\`min\` is ${min}, above \`max\`, ${max}`)
      : { min, max, time, precision },
  );
}

export function bindSettings(binder: Binder, benchmark: Benchmark): Settings | undefined {
  const timer = binder.choice(benchmark.timer, ['device', 'host']);
  const statistic = binder.choice(benchmark.statistic, ['median', 'min', 'mean']);
  const cache = binder.choice(benchmark.cache, ['warm', 'cold']);
  const batch = benchmark.batch ? binder.whole(benchmark.batch, 'a batch', 1, MAX_BATCH) : 1;
  const warmup = benchmark.warmup && bindWarmup(binder, benchmark.warmup);
  const iterations = bindIterations(binder, benchmark.iterations);
  const timeout = benchmark.timeout
    ? bindDuration(binder, benchmark.timeout)
    : DEFAULT_TIMEOUT + (iterations?.time ?? 0) + (warmup && 'time' in warmup ? warmup.time : 0);
  const expect = allKnown(benchmark.expect.map((code) => binder.choice(code, EXPECTATIONS)));
  const weight = benchmark.weight && binder.amount(benchmark.weight, 'a weight');
  if (
    (benchmark.weight && weight === undefined) ||
    !timer ||
    !statistic ||
    !cache ||
    !batch ||
    !iterations ||
    !timeout ||
    !expect ||
    (benchmark.warmup && warmup === undefined)
  )
    return undefined;
  return { timer, statistic, cache, batch, warmup, iterations, timeout, expect, weight };
}
