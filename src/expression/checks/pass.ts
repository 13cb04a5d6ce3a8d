// One pass of a check over its points, or over some of them.

import { fail } from '../../protocol/diagnostic.js';
import type { Check } from '../../protocol/expression.js';
import type { Mismatch } from '../../stored/measurement.js';
import { Code } from '../compiler/code.js';
import { emit } from '../compiler/term.js';
import type { Scope } from '../scope.js';
import { addTally, emptyTally, type Tally } from './borrowing.js';
import { Comparisons, type OnMiss } from './comparisons.js';
import { compileCheck } from './compile-check.js';
import { emitAllPoints, emitSampledPoints, type PointSampler } from './points.js';
import { Recall, type Recalled } from './recall.js';

/** Enough to see a pattern in. */
const MISMATCHES_SHOWN = 5;

/** A loop of this many turns takes well under a second. */
const LONG_LOOP = 2 ** 22;

export interface Pass {
  points: number;
  failures: number;
  maxError: number;
  squares: number;
  /** False where the expected values come from data, and none was finite and told apart from zero. */
  informative: boolean;
  sites: { tally: Tally; claimed: boolean }[];
  mismatches: Mismatch[];
  /** The costly values of its first point. */
  recalled: Recalled[];
}

export interface PassOptions {
  sampler: PointSampler;
  onMiss: OnMiss;
  /** The buffers that hold results computed elsewhere. */
  references?: string[];
  /**
   * For contents that are wrong on purpose. The pass ends at its first false point, as a miss can end it, and a
   * loop that takes a huge count from them is an error.
   */
  stopAtFailure?: boolean;
  /** Values from an earlier pass that hold for these contents too. */
  recalled?: Recalled[];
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
type Totals = Pick<Pass, 'points' | 'failures' | 'maxError' | 'squares' | 'informative'>;

export function compilePass(check: Check, scope: Scope, options: PassOptions): CompiledPass {
  const code = new Code();
  const comparisons = new Comparisons(code, check, options.references ?? [], options.onMiss);
  const recall = new Recall(options.recalled);
  const { dimensions, condition, points } = compileCheck(check, scope, comparisons, recall);
  const indices = dimensions.map(({ value }) => value);
  if (options.stopAtFailure) {
    const most = Math.max(LONG_LOOP, points, condition.cost);
    code.spend = (turns) => turns > most && fail(check.condition.at, `a loop has ${turns} turns`);
  }
  const [visited, failures] = [code.tally(), code.tally()];
  const visit = (): void => {
    code.line("let nan = false, operator = '', actual = 0, expected = 0;");
    recall.emitPoint(code, indices);
    const holds = emit(code, condition);
    code.block(`if ((nan || !${holds}) && ${failures}++ < ${MISMATCHES_SHOWN})`, () => {
      const index = indices.map((value) => emit(code, value));
      code.line(
        options.stopAtFailure ? 'return undefined;' : `record([${index}], nan, operator, actual, expected);`,
      );
    });
  };
  const sampled = check.sample !== undefined && check.sample < points ? check.sample : undefined;
  const rows = sampled
    ? emitSampledPoints(code, dimensions, sampled, options.sampler, visited, visit)
    : emitAllPoints(code, dimensions, visited, visit);
  const { maxError, squares, informative = '1', sites } = comparisons;
  code.line(
    `return { points: ${visited}, failures: ${failures}, maxError: ${maxError}, squares: ${squares}, informative: ${informative} > 0 };`,
  );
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
    for (const { borrowing } of sites) borrowing.tally = emptyTally();
    recall.restart();
    const totals = compiled(record, from, to);
    return (
      totals && {
        ...totals,
        mismatches,
        recalled: recall.found,
        sites: sites.map(({ borrowing, claimed }) => ({ tally: borrowing.tally, claimed })),
      }
    );
  };
  return { rows, cost: (sampled ?? points) * condition.cost, run };
}

/** The pass over the rows of `a` and then those of `b`. */
export function joinPasses(a: Pass, b: Pass): Pass {
  return {
    points: a.points + b.points,
    failures: a.failures + b.failures,
    maxError: Math.max(a.maxError, b.maxError),
    squares: a.squares + b.squares,
    informative: a.informative || b.informative,
    sites: a.sites.map((site, at) => ({ ...site, tally: addTally(site.tally, b.sites[at]?.tally as Tally) })),
    mismatches: [...a.mismatches, ...b.mismatches].slice(0, MISMATCHES_SHOWN),
    recalled: a.recalled,
  };
}
