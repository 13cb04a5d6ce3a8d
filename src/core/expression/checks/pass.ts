// One pass of a check over its points, or over some of them.

import { fail } from '../../protocol/diagnostic.js';
import type { Check } from '../../protocol/expression.js';
import type { CheckResult, Mismatch } from '../../stored/measurement.js';
import { Code } from '../compiler/code.js';
import { emit } from '../compiler/term.js';
import type { Scope } from '../scope.js';
import { Comparisons, type Judging } from './comparisons.js';
import { compileCheck } from './compile-check.js';
import { emitAllPoints, emitSampledPoints, type PointSampler } from './points.js';
import { Recall, type Recalled } from './recall.js';

/** Enough to see a pattern in. */
const MISMATCHES_SHOWN = 5;

/** A loop of this many iterations takes well under a second. */
const LONG_LOOP = 2 ** 22;

/** In operations: a few hundredths of a second. */
const WIDER_SAMPLE = 2 ** 24;

export interface Pass {
  points: number;
  failures: number;
  maxError: number;
  squares: number;
  /** How many comparisons held only by an allowance, and how many that held by one or by a `norm` are off by half or more. */
  allowed: number;
  lost: number;
  /** Only for a check with a `norm`, as `Comparisons` describes them. */
  outside?: number;
  excess?: number;
  expected?: number;
  /** False where the expected values come from data, and none was finite and told apart from zero. */
  informative: boolean;
  measures: boolean;
  mismatches: Mismatch[];
  /** The costly values of its first point. */
  recalled: Recalled[];
}

export interface PassOptions extends Omit<Judging, 'allowances'> {
  sampler: PointSampler;
  /** For contents that are wrong on purpose: a loop that takes a huge count from them is an error. */
  wary?: boolean;
  /** Values from an earlier pass that hold for these contents too. */
  recalled?: Recalled[];
  /** For a sampled check: visits the points at which it reads an output's poison, and marks its whole range as covered. */
  atPoison?: boolean;
}

export interface CompiledPass {
  /** How many parts the points can be split into: the values of the first index, or the sampled points. */
  rows: number;
  /** Roughly, the operations of the whole pass. */
  cost: number;
  /** Visits the rows from `from` below `to`. Nothing where the pass was stopped. */
  run(from?: number, to?: number): Pass | undefined;
}

type Operand = number | bigint;
type Recorder = (
  index: Operand[],
  nan: boolean,
  operator: string,
  actual: Operand,
  expected: Operand,
) => void;
type Totals = Omit<Pass, 'measures' | 'mismatches' | 'recalled'>;

/** With `stops`, the pass ends at its first false point. */
export function compilePass(
  check: Check,
  scope: Scope,
  options: PassOptions & Judging & { stops: boolean },
): CompiledPass {
  const code = new Code();
  const comparisons = new Comparisons(code, check, options);
  const recall = new Recall(options.recalled);
  const { dimensions, condition, points, meetsPoison } = compileCheck(check, scope, comparisons, recall);
  const indices = dimensions.map(({ value }) => value);
  if (options.wary) {
    const most = Math.max(LONG_LOOP, points, condition.cost);
    code.spend = (iterations) =>
      iterations > most && fail(check.condition.at, `a loop has ${iterations} iterations`);
  }
  const [visited, { failures }] = [code.tally(), comparisons.totals];
  const judge = (): void => {
    recall.emitPoint(code, indices);
    const holds = emit(code, condition);
    code.block(`if (nan || !${holds})`, () => {
      const index = indices.map((value) => emit(code, value));
      if (options.stops) code.line('return undefined;');
      code.line(`if (missed < Infinity) { ${comparisons.tally('missed')} }`);
      code.line(
        `if (${failures}++ < ${MISMATCHES_SHOWN}) record([${index}], nan, operator, actual, expected);`,
      );
    });
  };
  const visit = (): void => {
    comparisons.emitPoint(code);
    if (!options.atPoison) judge();
    // A narrow integer often equals its poison by chance, so a part of the pass judges no more points than the sample has.
    else
      code.block(
        `if (${emit(code, meetsPoison(options.outputs))} && ${code.tally()}++ < ${check.sample})`,
        judge,
      );
  };
  code.seeksPoison = options.allowances;
  // Other data is also a chance to look at more points.
  const sample = Math.max(
    check.sample ?? Infinity,
    options.uneven ? Math.floor(WIDER_SAMPLE / condition.cost) : 0,
  );
  const sampled = !options.atPoison && sample < points && sample;
  const rows = sampled
    ? emitSampledPoints(code, dimensions, sampled, options.sampler, visited, visit)
    : emitAllPoints(code, dimensions, visited, visit);
  const { totals, informative = '1', measures } = comparisons;
  const fields = Object.entries({
    ...totals,
    ...comparisons.norm,
    points: visited,
    informative: `${informative} >= 0`,
  });
  code.line(`return { ${fields.map((field) => field.join(': '))} };`);
  const compiled =
    code.finish<(record: Recorder, from: number, to: number) => Totals | undefined>('record, from, to');

  const run = (from = 0, to = rows): Pass | undefined => {
    const mismatches: Mismatch[] = [];
    const record: Recorder = (values, nan, operator, actual, expected) => {
      mismatches.push({
        index: Object.fromEntries(dimensions.map(({ name }, place) => [name, Number(values[place])])),
        ...(operator && { actual: String(actual), expected: String(expected) }),
        ...(operator && operator !== '==' && { operator }),
        ...(nan && { nan }),
      });
    };
    recall.restart();
    const found = compiled(record, from, to);
    return found && { ...found, measures, mismatches, recalled: recall.found };
  };
  return { rows, cost: (sampled || points) * (options.atPoison ? dimensions.length : condition.cost), run };
}

/** Most rows hold without the allowances, whose code is slower. So that is compiled only once some rows need it. */
export function compileVerification(check: Check, scope: Scope, options: PassOptions): CompiledPass {
  const quick = compilePass(check, scope, { ...options, allowances: false, stops: true });
  let full: CompiledPass | undefined;
  const run = (from?: number, to?: number): Pass | undefined => {
    const pass = full ? undefined : quick.run(from, to);
    if (pass) return pass;
    full ??= compilePass(check, scope, { ...options, allowances: true, stops: false });
    return full.run(from, to);
  };
  return { ...quick, run };
}

/** The pass over the rows of `a` and then those of `b`. */
export function joinPasses(a: Pass, b: Pass): Pass {
  return {
    ...a,
    points: a.points + b.points,
    failures: a.failures + b.failures,
    maxError: Math.max(a.maxError, b.maxError),
    squares: a.squares + b.squares,
    allowed: a.allowed + b.allowed,
    lost: a.lost + b.lost,
    ...(a.outside !== undefined && {
      outside: a.outside + (b.outside ?? 0),
      excess: (a.excess ?? 0) + (b.excess ?? 0),
      expected: (a.expected ?? 0) + (b.expected ?? 0),
    }),
    informative: a.informative || b.informative,
    mismatches: [...a.mismatches, ...b.mismatches].slice(0, MISMATCHES_SHOWN),
  };
}

/** The errors' norm as a share of the expected values', where that is more than the check allows. */
export function missedNorm({ tolerance }: Check, { excess = 0, expected = 0 }: Pass): number | undefined {
  const share = Math.sqrt(excess / expected);
  return excess > 0 && !(share <= (tolerance?.norm ?? 0)) ? Math.min(share, Number.MAX_VALUE) : undefined;
}

export function resultOf(check: Check, pass: Pass): CheckResult {
  const { condition } = check;
  const { points, maxError, squares, mismatches, measures, outside = 0 } = pass;
  // Points that are false by themselves say more than the norm of the others.
  const norm = pass.failures === 0 ? missedNorm(check, pass) : undefined;
  const failures = norm === undefined ? pass.failures : outside;
  if (points === 0) fail(condition.at, 'this check has no points', 'a range of its `for` is empty');
  const errorNorm = Math.min(Math.sqrt(squares), Number.MAX_VALUE);
  return {
    check: condition.text,
    points,
    failures,
    maxError,
    errorNorm,
    mismatches,
    ...(norm !== undefined && { missedNorm: norm }),
    ...(!measures && { unmeasured: true }),
  };
}
