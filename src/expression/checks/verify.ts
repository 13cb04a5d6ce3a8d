// Runs a check over real contents.

import { fail } from '../../protocol/diagnostic.js';
import type { Check } from '../../protocol/expression.js';
import type { CheckResult, Mismatch } from '../../stored/measurement.js';
import { Code } from '../compiler/code.js';
import { emit } from '../compiler/term.js';
import type { Scope } from '../scope.js';
import { Comparisons, type OnMiss } from './comparisons.js';
import { compileCheck } from './compile-check.js';
import { emitAllPoints, emitSampledPoints, type PointSampler } from './points.js';

/** Enough to see a pattern in. */
const MISMATCHES_SHOWN = 5;

interface Pass {
  points: number;
  failures: number;
  maxError: number;
  squares: number;
  sites: { floor: number; worst: number }[];
  mismatches: Mismatch[];
}

type Recorder = (
  index: (number | bigint)[],
  compared: boolean,
  actual: number | bigint,
  expected: number | bigint,
) => void;

/** Evaluates the check at every point once. Returns undefined if the pass stopped early (see `OnMiss`). */
function runPass(check: Check, scope: Scope, sampler: PointSampler, onMiss: OnMiss): Pass | undefined {
  const code = new Code();
  const comparisons = new Comparisons(code, check.tolerance, onMiss);
  const { dimensions, condition, points } = compileCheck(check, scope, comparisons);
  const [visited, failures] = [code.tally(), code.tally()];
  const visit = (): void => {
    code.line('let nan = false, compared = false, actual = 0, expected = 0;');
    const holds = emit(code, condition);
    code.block(`if ((nan || !${holds}) && ${failures}++ < ${MISMATCHES_SHOWN})`, () => {
      code.line(`record([${dimensions.map(({ value }) => emit(code, value))}], compared, actual, expected);`);
    });
  };
  if (check.sample !== undefined && check.sample < points)
    emitSampledPoints(code, dimensions, check.sample, sampler, visited, visit);
  else emitAllPoints(code, dimensions, visited, visit);
  const { maxError, squares, sites } = comparisons;
  code.line(
    `return { points: ${visited}, failures: ${failures}, maxError: ${maxError}, squares: ${squares}, sites: [${sites}] };`,
  );

  const mismatches: Mismatch[] = [];
  const record: Recorder = (values, compared, actual, expected) => {
    const index = Object.fromEntries(dimensions.map(({ name }, place) => [name, Number(values[place])]));
    mismatches.push(compared ? { index, actual: String(actual), expected: String(expected) } : { index });
  };
  const pass = code.finish<(record: Recorder) => Omit<Pass, 'mismatches'> | undefined>('record')(record);
  return pass && { ...pass, mismatches };
}

/**
 * The default tolerance needs the mean of |expected|, which is slow to find. Most checks pass without it, so
 * that is tried first.
 */
function decidingPass(check: Check, scope: Scope, sampler: PointSampler): Pass {
  const pass = runPass(check, scope, sampler, 'stop') ?? (runPass(check, scope, sampler, 'survey') as Pass);
  if (pass.sites.every(({ floor, worst }) => worst <= floor)) return pass;
  const floors = pass.sites.map(({ floor }) => floor);
  return runPass(check, scope, sampler, floors) as Pass;
}

export function verify(check: Check, scope: Scope, sampler: PointSampler): CheckResult {
  const { points, failures, maxError, squares, mismatches } = decidingPass(check, scope, sampler);
  if (points === 0) fail(check.condition.at, 'this check has no points', 'a range of its `for` is empty');
  const errorNorm = Math.min(Math.sqrt(squares), Number.MAX_VALUE);
  return { check: check.condition.text, points, failures, maxError, errorNorm, mismatches };
}
