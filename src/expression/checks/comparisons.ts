// The code for the comparisons of a check: tolerances, and the tallies of their errors.

import { SuiteError } from '../../protocol/diagnostic.js';
import type { FloatName } from '../../protocol/element.js';
import type { Check } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';
import { contextFor } from '../compiler/compile.js';
import { numberOf, type Site, type Watcher } from '../compiler/context.js';
import { emit, emitBig, emitFloat, NEEDS, type Term } from '../compiler/term.js';
import { ROUNDING } from '../evaluate.js';
import { type Node, parse } from '../syntax/parse.js';
import { Borrowing, type Floors } from './borrowing.js';
import { claimsOf, namesIn } from './claims.js';
import { squaredSize } from './term-size.js';
import { DEFAULT_RELATIVE, emitWithin } from './tolerance.js';

/**
 * What a pass does with a value that misses the default share of its own expected value. `stop` ends the
 * pass. `survey` lets it by, and tallies what gives each `==` its floors. Given those floors, it is judged.
 */
export type OnMiss = 'stop' | 'survey' | Floors[];

/** For the sizes of terms, where a comparison only chooses between them. */
const PLAIN: Watcher = { equal: (code, a, b) => `${emit(code, a)} == ${emit(code, b)}`, note: () => {} };

export class Comparisons implements Watcher {
  /** One for each `==` with the default tolerance, except in a pass that stops. `claimed` is false for a mere condition. */
  readonly sites: { borrowing: Borrowing; claimed: boolean }[] = [];
  readonly squares: string;
  readonly maxError: string;
  /** The code for whether any expected value was finite and told apart from zero, where expected values come from data. */
  informative: string | undefined;
  readonly #check: Check;
  readonly #claims: Set<unknown>;
  readonly #references: string[];
  readonly #onMiss: OnMiss;

  /** `references` names the buffers that hold results computed elsewhere. */
  constructor(code: Code, check: Check, references: string[], onMiss: OnMiss) {
    this.#check = check;
    this.#claims = new Set(claimsOf(parse(check.condition)));
    this.#references = references;
    this.#onMiss = onMiss;
    this.squares = code.tally();
    this.maxError = code.tally();
  }

  note(code: Code, operator: string, left: string, right: string): void {
    code.line(`operator = ${code.refer(operator)}; actual = ${left}; expected = ${right};`);
  }

  equal(code: Code, left: Term, right: Term, site: Site): string {
    const [a, e] = [emit(code, left), emit(code, right)];
    const floats = [left, right].filter(({ kind }) => kind === 'float').map((term) => emit(code, term));
    const noteNaN = floats.map((value) => `if (${value} !== ${value}) nan = true;`).join(' ');
    if (left.constant === undefined && !(left.needs | right.needs)) {
      code.line(noteNaN);
      return `${a} == ${e}`;
    }
    this.note(code, '==', a, e);
    const { tolerance } = this.#check;
    const { precision } = left;
    const claimed = this.#claims.has(site.node) && (left.needs & NEEDS.contents) !== 0;
    if (claimed && right.needs & NEEDS.contents) this.#noteInformative(code, right, precision);

    const same = code.declare('true');
    // A value past the type's range is nearest to an infinity.
    const rounded = precision ? `${code.refer(ROUNDING[precision])}(${emitFloat(code, right)})` : e;
    const written = precision || claimed ? tolerance : undefined;
    if (written ? Object.values(written).every((part) => part === 0) : !precision) {
      code.block(`if (${a} != ${e})`, () => {
        const error = emitError(code, left, right);
        code.line(
          `${same} = ${a} == ${rounded}; ${noteNaN} if (${error} < Infinity) { ${this.#tally(error)} }`,
        );
      });
      return same;
    }
    const error = emitError(code, left, right);
    const size = code.declare(`Math.abs(${emitFloat(code, right)})`);
    code.block(`if (${error} < Infinity)`, () => {
      code.line(this.#tally(error));
      if (written) code.line(`if (!(${emitWithin(code, error, size, written, precision)})) ${same} = false;`);
      else this.#judgeByDefault(code, { same, error, size }, precision as FloatName, site);
    });
    code.line(`else { ${same} = ${a} == ${rounded}; ${noteNaN} }`);
    return same;
  }

  #tally(error: string): string {
    const { squares, maxError } = this;
    return `${squares} += ${error} * ${error}; if (${error} > ${maxError}) ${maxError} = ${error};`;
  }

  /** An expected value counts as the buffer holds it, since one that underflows or overflows there asks for no more. */
  #noteInformative(code: Code, expected: Term, precision: FloatName | undefined): void {
    this.informative ??= code.tally();
    code.block(`if (${this.informative} === 0)`, () => {
      const held = code.refer(ROUNDING[precision ?? 'double']);
      const size = code.declare(`Math.abs(${held}(${emitFloat(code, expected)}))`);
      code.line(
        `if (${size} > ${this.#check.tolerance?.abs ?? 0} && ${size} < Infinity) ${this.informative} = 1;`,
      );
    });
  }

  #judgeByDefault(
    code: Code,
    { same, error, size }: Record<'same' | 'error' | 'size', string>,
    precision: FloatName,
    site: Site,
  ): void {
    const missed = `${error} > ${DEFAULT_RELATIVE[precision]} * ${size}`;
    if (this.#onMiss === 'stop') {
      code.line(`if (${missed}) return undefined;`);
      return;
    }
    const { node, scalars } = site;
    const provable = scalars && !namesIn(node.right).some((name) => this.#references.includes(name));
    const floors = this.#onMiss === 'survey' ? undefined : this.#onMiss[this.sites.length];
    const borrowing = new Borrowing(precision, provable, floors);
    this.sites.push({ borrowing, claimed: this.#claims.has(node) });
    code.line(`${code.refer(borrowing)}.see(${error}, ${size});`);
    code.block(`if (${missed})`, () => {
      const terms = [node.right, node.left].map((side) => emitSquaredSize(code, side, site));
      code.line(`${same} = ${code.refer(borrowing)}.allows(${error}, ${size}, ${terms});`);
    });
  }
}

function emitSquaredSize(code: Code, side: Node, { scope, scalars }: Site): string {
  if (!scalars) return '0';
  try {
    return emitFloat(code, numberOf(squaredSize(side), { ...contextFor(scope), watcher: PLAIN }));
  } catch (error) {
    // The expression for the size is longer than the check, and may pass a limit that the check is within.
    if (error instanceof SuiteError) return '0';
    throw error;
  }
}

function emitError(code: Code, left: Term, right: Term): string {
  const exact = left.kind === 'int' && right.kind === 'int' && (left.big || right.big);
  const difference = exact
    ? `Number(${emitBig(code, left)} - ${emitBig(code, right)})`
    : `${emitFloat(code, left)} - ${emitFloat(code, right)}`;
  return code.declare(`Math.abs(${difference})`);
}
