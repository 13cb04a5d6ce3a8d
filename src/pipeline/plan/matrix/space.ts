import { fail, SuiteError } from '../../../core/protocol/diagnostic.js';
import type { Value } from '../../../core/protocol/expression.js';
import { describeParameters } from '../../../core/stored/identity.js';
import type { Benchmark } from '../../suite/model.js';
import { type Case, identityOf } from '../case.js';
import type { Condition, Position } from './conditions.js';

/** The most partial combinations looked at in one walk: a few seconds' worth. */
const MAX_VISITS = 1e8;

export interface Census {
  combinations: number;
  cases: number;
  /** How many combinations each condition removed that those applied before it had left. */
  removed: { condition: string; count: number }[];
}

/** The cases of one benchmark. They are never all in memory, and a condition prunes as soon as it can. */
export class Space {
  readonly benchmark: Benchmark;
  /** How many rows each axis has. */
  readonly sizes: number[];
  readonly #conditions: Condition[];
  /** The conditions to apply once each axis is bound. */
  readonly #due: Condition[][];
  #census: Census | undefined;

  constructor(benchmark: Benchmark, conditions: Condition[]) {
    this.benchmark = benchmark;
    // A benchmark without parameters has one case.
    this.sizes = benchmark.axes.length > 0 ? benchmark.axes.map(({ rows }) => rows.length) : [1];
    this.#conditions = conditions;
    this.#due = this.sizes.map((_, axis) => conditions.filter(({ depth }) => Math.max(0, depth) === axis));
  }

  caseAt(position: Position): Case {
    const values = this.benchmark.axes.flatMap(({ names, rows }, axis) =>
      names.map(({ name }, column): [string, Value] => [
        name,
        rows[position[axis] as number]?.[column] as Value,
      ]),
    );
    return { benchmark: this.benchmark, values };
  }

  /** The condition that excludes a combination, if any. One that cannot be evaluated is a fault only if none does. */
  #excluding(position: Position): Condition | undefined {
    let fault: SuiteError | undefined;
    for (const condition of this.#conditions) {
      try {
        if (!condition.holds(position)) return condition;
      } catch (error) {
        if (!(error instanceof SuiteError)) throw error;
        fault ??= error;
      }
    }
    if (!fault) return undefined;
    const context = describeParameters(identityOf(this.caseAt(position)).parameters);
    throw new SuiteError(fault.diagnostics.map((diagnostic) => ({ ...diagnostic, context })));
  }

  /** Whether the combination at a position is a case. */
  contains(position: Position): boolean {
    return !this.#excluding(position);
  }

  /**
   * Returns a function that moves `position` on to the next combination of the axes up to `last` that no
   * condition excludes, or says that there is none. The last axis changes fastest. `removed` counts,
   * for each condition and axis, the partial combinations excluded there.
   */
  #walker(position: Position, last: number, removed?: Float64Array): () => boolean {
    const [sizes, due, all] = [this.sizes, this.#due, this.#conditions];
    let axis = 0;
    let visits = 0;
    /** The axis at which a condition could not be evaluated, and is left to the whole combination. */
    let doubtful = Infinity;
    position[0] = -1;
    return () => {
      while (axis >= 0) {
        const row = (position[axis] as number) + 1;
        if (row === sizes[axis]) {
          axis--;
          continue;
        }
        position[axis] = row;
        if (++visits > MAX_VISITS) this.#refuse();
        if (doubtful >= axis) doubtful = Infinity;
        let excluding: Condition | undefined;
        const conditions = due[axis] as Condition[];
        try {
          for (let at = 0; at < conditions.length && !excluding; at++)
            if (!(conditions[at] as Condition).holds(position)) excluding = conditions[at];
        } catch {
          doubtful = Math.min(doubtful, axis);
        }
        if (!excluding && axis === last && doubtful <= axis) excluding = this.#excluding(position);
        if (!excluding && axis === last) return true;
        if (!excluding) position[++axis] = -1;
        else if (removed) (removed[all.indexOf(excluding) * sizes.length + axis] as number)++;
      }
      return false;
    };
  }

  #refuse(): never {
    const { at, name } = this.benchmark;
    return fail(
      at,
      `\`${name}\` has more than ${MAX_VISITS} combinations to look at`,
      'narrow its axes, or put first those that `where` prunes',
    );
  }

  /** Yields one array again and again: copy it to keep it. */
  *positions(): Generator<Position> {
    const position = new Int32Array(this.sizes.length);
    for (const next = this.#walker(position, this.sizes.length - 1); next(); ) yield position;
  }

  *cases(): Generator<Case> {
    for (const position of this.positions()) yield this.caseAt(position);
  }

  census(): Census {
    if (this.#census) return this.#census;
    const beyond = this.sizes.map((_, axis) => this.sizes.slice(axis + 1).reduce((a, b) => a * b, 1));
    const removed = new Float64Array(this.#conditions.length * beyond.length);
    // No condition looks at the later axes, so their sizes simply multiply the count.
    const last = Math.max(0, ...this.#conditions.map(({ depth }) => depth));
    const next = this.#walker(new Int32Array(this.sizes.length), last, removed);
    let kept = 0;
    while (next()) kept++;
    this.#census = {
      combinations: this.sizes.reduce((a, b) => a * b),
      cases: kept * (beyond[last] as number),
      removed: this.#conditions.map(({ expression }, at) => ({
        condition: expression.text,
        count: beyond.reduce(
          (total, each, axis) => total + each * (removed[at * beyond.length + axis] as number),
          0,
        ),
      })),
    };
    return this.#census;
  }
}
