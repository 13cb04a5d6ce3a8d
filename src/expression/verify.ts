// Runs a check over real contents.

import { fail } from '../protocol/diagnostic.js';
import type { Check } from '../protocol/expression.js';
import type { CheckResult, Mismatch } from '../protocol/measurement.js';
import { compileCheck } from './check.js';
import { Code } from './code.js';
import type { Watcher } from './context.js';
import { parse } from './parse.js';
import { type Dice, emitAllPoints, emitSampledPoints } from './points.js';
import type { Scope } from './scope.js';
import { emit, emitBig, emitFloat, type Term } from './term.js';
import { DEFAULT_RELATIVE, emitWithin } from './tolerance.js';

/** Enough to see a pattern in. */
const MISMATCHES_SHOWN = 5;

/** The means of |expected| that the default tolerance rests on, by `==`, are kept in slots of this many numbers. */
const SLOT = { total: 0, count: 1, floor: 2, size: 3 };

interface Pass {
  points: number;
  failures: number;
  maxError: number;
  squares: number;
  /** Whether an `==` missed its default tolerance. */
  missed: boolean;
}

type Recorder = (
  index: (number | bigint)[],
  compared: boolean,
  actual: number | bigint,
  expected: number | bigint,
) => void;

class Comparisons implements Watcher {
  /** The relative tolerance of each `==` that has the default one. */
  readonly relative: number[] = [];
  readonly #check: Check;

  constructor(check: Check) {
    this.#check = check;
  }

  note(code: Code, actual: string, expected: string): void {
    code.line(`compared = true; actual = ${actual}; expected = ${expected};`);
  }

  equal(code: Code, left: Term, right: Term): string {
    const [a, e] = [emit(code, left), emit(code, right)];
    const same = code.declare(`${a} == ${e}`);
    if (left.constant === undefined && !(left.needs | right.needs)) return same;
    this.note(code, a, e);
    const exact = left.kind === 'int' && right.kind === 'int' && (left.big || right.big);
    const difference = exact
      ? `${same} ? 0 : Number(${emitBig(code, left)} - ${emitBig(code, right)})`
      : `${emitFloat(code, left)} - ${emitFloat(code, right)}`;
    const error = code.declare(`Math.abs(${difference})`);
    const tally = `squares += ${error} * ${error}; if (${error} > maxError) maxError = ${error};`;
    if (!left.precision) {
      code.line(`if (!${same} && ${error} < Infinity) { ${tally} }`);
      return same;
    }
    const size = code.declare(`Math.abs(${emitFloat(code, right)})`);
    const { tolerance } = this.#check;
    if (tolerance) {
      code.line(
        `if (${error} < Infinity) { ${tally} ${same} = ${emitWithin(code, error, size, tolerance, left.precision)}; }`,
      );
      return same;
    }
    const relative = DEFAULT_RELATIVE[left.precision];
    const slot = (this.relative.push(relative) - 1) * SLOT.size;
    code.line(
      `if (${size} < Infinity) { slots[${slot + SLOT.total}] += ${size}; slots[${slot + SLOT.count}]++; }`,
    );
    code.line(
      `if (${error} < Infinity) { ${tally} ${same} = ${error} <= ${relative} * ${size} || ${error} <= slots[${slot + SLOT.floor}];`,
    );
    code.line(`if (!${same}) missed = true; }`);
    return same;
  }
}

export function verify(check: Check, scope: Scope, dice: Dice): CheckResult {
  const comparisons = new Comparisons(check);
  const { dimensions, condition, points } = compileCheck(check, scope, comparisons);
  const code = new Code();
  const visit = (): void => {
    code.line('let nan = false, compared = false, actual = 0, expected = 0;');
    const holds = emit(code, condition);
    code.line('points++;');
    code.block(`if ((nan || !${holds}) && failures++ < ${MISMATCHES_SHOWN})`, () => {
      code.line(`record([${dimensions.map(({ value }) => emit(code, value))}], compared, actual, expected);`);
    });
  };
  code.line('let points = 0, failures = 0, maxError = 0, squares = 0, missed = false;');
  if (check.sample !== undefined && check.sample < points)
    emitSampledPoints(code, dimensions, check.sample, dice, visit);
  else emitAllPoints(code, dimensions, visit);
  code.line('return { points, failures, maxError, squares, missed };');
  const compiled = code.finish<(slots: Float64Array, record: Recorder) => Pass>('slots, record');

  const slots = new Float64Array(comparisons.relative.length * SLOT.size);
  let mismatches: Mismatch[] = [];
  const run = (floor: (mean: number, relative: number) => number): Pass => {
    for (const [site, relative] of comparisons.relative.entries()) {
      const [total = 0, count = 0] = slots.subarray(site * SLOT.size);
      slots.set([0, 0, floor(total / (count || 1), relative)], site * SLOT.size);
    }
    mismatches = [];
    return compiled(slots, (values, compared, actual, expected) => {
      const index = Object.fromEntries(dimensions.map(({ name }, place) => [name, Number(values[place])]));
      mismatches.push(compared ? { index, actual: String(actual), expected: String(expected) } : { index });
    });
  };

  // The default tolerance needs the mean of |expected|, but most checks pass without it, in one pass.
  let pass = run(() => 0);
  if (pass.missed) {
    const root = parse(check.condition);
    // Where a miss can cut the evaluation short, the mean is first taken as if there were none.
    if (root.type !== 'binary' || root.operator !== '==') run(() => Infinity);
    pass = run((mean, relative) => mean * relative);
  }
  if (pass.points === 0)
    fail(check.condition.at, 'this check has no points', 'a range of its `for` is empty');
  const errorNorm = Math.min(Math.sqrt(pass.squares), Number.MAX_VALUE);
  return {
    check: check.condition.text,
    points: pass.points,
    failures: pass.failures,
    maxError: pass.maxError,
    errorNorm,
    mismatches,
  };
}
