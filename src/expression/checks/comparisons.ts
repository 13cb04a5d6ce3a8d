// The code for the comparisons of a check: tolerances, and the tallies of their errors.

import type { Tolerance } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';
import type { Watcher } from '../compiler/context.js';
import { emit, emitBig, emitFloat, type Term } from '../compiler/term.js';
import { DEFAULT_RELATIVE, emitWithin } from './tolerance.js';

/**
 * What becomes of a value that is further from the expected one than the default tolerance allows at that
 * point alone. `stop` ends the pass. `survey` lets it by, and finds each `==`'s floor: the tolerance at the
 * mean of |expected|. Given those floors, it is held to its own.
 */
export type OnMiss = 'stop' | 'survey' | number[];

export class Comparisons implements Watcher {
  /** In a survey, the code for each `==`'s floor, and for the largest error that was let by. */
  readonly sites: string[] = [];
  readonly squares: string;
  readonly maxError: string;
  readonly #tolerance: Tolerance | undefined;
  readonly #onMiss: OnMiss;
  #seen = 0;

  constructor(code: Code, tolerance: Tolerance | undefined, onMiss: OnMiss) {
    this.#tolerance = tolerance;
    this.#onMiss = onMiss;
    this.squares = code.tally();
    this.maxError = code.tally();
  }

  note(code: Code, actual: string, expected: string): void {
    code.line(`compared = true; actual = ${actual}; expected = ${expected};`);
  }

  equal(code: Code, left: Term, right: Term): string {
    const [a, e] = [emit(code, left), emit(code, right)];
    const floats = [left, right].filter(({ kind }) => kind === 'float').map((term) => emit(code, term));
    const noteNaN = floats.map((value) => `if (${value} !== ${value}) nan = true;`).join(' ');
    if (left.constant === undefined && !(left.needs | right.needs)) {
      code.line(noteNaN);
      return `${a} == ${e}`;
    }
    this.note(code, a, e);
    const same = code.declare('true');
    const { precision } = left;
    if (!precision || (this.#tolerance && Object.values(this.#tolerance).every((part) => part === 0))) {
      code.block(`if (${a} != ${e})`, () => {
        const error = emitError(code, left, right);
        code.line(`${same} = false; ${noteNaN} if (${error} < Infinity) { ${this.#tally(error)} }`);
      });
      return same;
    }
    const error = emitError(code, left, right);
    const size = code.declare(`Math.abs(${emitFloat(code, right)})`);
    const judge = this.#tolerance
      ? `if (!(${emitWithin(code, error, size, this.#tolerance, precision)})) ${same} = false;`
      : this.#judgeByDefault(code, same, error, size, DEFAULT_RELATIVE[precision]);
    code.line(`if (${error} < Infinity) { ${this.#tally(error)} ${judge} }`);
    code.line(`else { ${same} = ${a} == ${e}; ${noteNaN} }`);
    return same;
  }

  #tally(error: string): string {
    const { squares, maxError } = this;
    return `${squares} += ${error} * ${error}; if (${error} > ${maxError}) ${maxError} = ${error};`;
  }

  #judgeByDefault(code: Code, same: string, error: string, size: string, relative: number): string {
    const missed = `${error} > ${relative} * ${size}`;
    if (this.#onMiss === 'stop') return `if (${missed}) return undefined;`;
    if (this.#onMiss !== 'survey')
      return `if (${missed} && ${error} > ${this.#onMiss[this.#seen++]}) ${same} = false;`;
    const [total, count, worst] = [code.tally(), code.tally(), code.tally()];
    this.sites.push(`{ floor: ${total} / (${count} || 1), worst: ${worst} }`);
    code.line(`if (${size} < Infinity) { ${total} += ${relative} * ${size}; ${count}++; }`);
    return `if (${error} > ${worst} && ${missed}) ${worst} = ${error};`;
  }
}

function emitError(code: Code, left: Term, right: Term): string {
  const exact = left.kind === 'int' && right.kind === 'int' && (left.big || right.big);
  const difference = exact
    ? `Number(${emitBig(code, left)} - ${emitBig(code, right)})`
    : `${emitFloat(code, left)} - ${emitFloat(code, right)}`;
  return code.declare(`Math.abs(${difference})`);
}
