// The code for the comparisons of a check: what each `==` allows, and the tallies of errors.

import { type FloatName, SCALARS } from '../../protocol/element.js';
import type { Check } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';
import type { Watcher } from '../compiler/context.js';
import { DEFAULT_RELATIVE, Perturbation, ROUNDING } from '../compiler/rounding.js';
import { emit, emitBig, emitFloat, NEEDS, type Term } from '../compiler/term.js';
import { type Node, parse } from '../syntax/parse.js';
import { type Binary, equationsIn, isDistance, isReflexive, presentNamesIn } from '../syntax/tree.js';
import { emitWithin, typicalSize } from './tolerance.js';

export interface Judging {
  /** Whether a value that misses its tolerance gets the allowances for rounding, and a NaN may equal a NaN. */
  allowances: boolean;
  /** The buffers that hold the run's result. Default: all. */
  outputs?: string[];
  /** Set for data that the suite's author never saw, and so chose no `tolerance` for. */
  uneven?: boolean;
  /** Set where a value that misses its `tolerance` is allowed only what one rounding of each operand explains. */
  tight?: boolean;
}

/** An error is put down to rounding if, in one of these trials, rounding moves the values by a third of it. */
const TRIALS = { count: 32, reach: 3 };
/** A check that has failed at this many points is only counting the rest, and takes few trials for those. */
const HOPELESS = { failures: 16, trials: 2 };

export class Comparisons implements Watcher {
  /** The variables of a pass's totals. */
  readonly totals: Record<'failures' | 'squares' | 'maxError' | 'allowed' | 'lost', string>;
  /** For a `norm`: how many errors it has to cover, the sum of their squares, and that of the expected values' squares. */
  readonly norm: Record<'outside' | 'excess' | 'expected', string> | undefined;
  /** A variable that ends below 0 if expected values came from data, and none was finite and told apart from zero. */
  informative: string | undefined;
  /** Whether any comparison has an error to measure. */
  measures = false;
  readonly #check: Check;
  readonly #equations: Set<Binary>;
  readonly #judging: Judging;

  constructor(code: Code, check: Check, judging: Judging) {
    this.#check = check;
    this.#equations = new Set(equationsIn(parse(check.condition)));
    this.#judging = judging;
    const [failures, squares, maxError] = [code.tally(), code.tally(), code.tally()];
    this.totals = { failures, squares, maxError, allowed: code.tally(), lost: code.tally() };
    if (check.tolerance?.norm !== undefined)
      this.norm = { outside: code.tally(), excess: code.tally(), expected: code.tally() };
  }

  /** Declares what a point knows of its last comparison. `missed` is its error, if that made it false. */
  emitPoint(code: Code): void {
    code.line("let nan = false, poison = false, operator = '', actual = 0, expected = 0, missed = 0;");
  }

  tally(error: string): string {
    const { squares, maxError } = this.totals;
    return `${squares} += ${error} * ${error}; if (${error} > ${maxError}) ${maxError} = ${error};`;
  }

  #readsOutput(node: Node): boolean {
    return presentNamesIn(node).some((name) => this.#judging.outputs?.includes(name) ?? true);
  }

  note(code: Code, left: string, right: string, node: Binary): void {
    const { operator } = node;
    code.line(`operator = ${code.refer(operator)}; actual = ${left}; expected = ${right}; missed = 0;`);
    if (!/[<>]/.test(operator) || code.perturbation) return;
    const [smaller, value] = operator.startsWith('<') ? [node.left, left] : [node.right, right];
    if (!isDistance(smaller) || !this.#readsOutput(smaller)) return;
    this.measures = true;
    const error = code.declare(`Number(${value})`);
    code.line(`if (${error} < Infinity) { ${this.tally(error)} }`);
  }

  equal(code: Code, left: Term, right: Term, node: Binary): string {
    const [a, e] = [emit(code, left), emit(code, right)];
    const floats = [left, right].filter(({ kind }) => kind === 'float').map((term) => emit(code, term));
    const noteNaN = floats.map((value) => `if (${value} !== ${value}) nan = true;`).join(' ');
    if (left.constant === undefined && !(left.needs | right.needs)) {
      code.line(noteNaN);
      return `${a} == ${e}`;
    }
    this.note(code, a, e, { ...node, operator: '==' });
    const { precision } = left;
    const asserted = this.#equations.has(node) && (left.needs & NEEDS.contents) !== 0;
    const stated = precision || asserted ? this.#check.tolerance : undefined;
    const tolerance = stated ?? (precision && { rel: DEFAULT_RELATIVE[precision] }) ?? {};
    const judged = !code.perturbation && this.#readsOutput(node);
    this.measures ||= judged && !isReflexive(node);
    if (judged && asserted && right.needs & NEEDS.contents) this.#noteInformative(code, right, precision);

    const norm = this.#equations.has(node) && !code.perturbation ? this.norm : undefined;
    if (norm) {
      const square = code.declare(`(${emitFloat(code, right)}) ** 2`);
      code.line(`if (${square} < Infinity) ${norm.expected} += ${square};`);
    }

    const same = code.declare('true');
    // Rounded floats are equal about as often as not, and a branch on that would be mispredicted.
    code.block(`if (${precision && right.rounds ? 'true' : `${a} != ${e}`})`, () => {
      const error = code.declare(`Math.abs(${emitDifference(code, left, right)})`);
      const size = code.declare(`Math.abs(${emitFloat(code, right)})`);
      // A value past the type's range is nearest to an infinity.
      const rounded = precision ? `${code.refer(ROUNDING[precision])}(${emitFloat(code, right)})` : e;
      const within = emitWithin(code, error, size, tolerance, precision);
      code.line(`${same} = ${error} < Infinity ? ${within} : ${a} == ${rounded};`);
      if (norm)
        code.block(`if (!${same} && ${error} < Infinity)`, () => {
          code.line(`${same} = true; ${norm.outside}++; ${norm.excess} += ${error} * ${error};`);
          code.line(`if (${size} > 0 && ${error} >= ${size} / 2) ${this.totals.lost}++;`);
        });
      if (!code.perturbation && this.#judging.allowances)
        code.block(`if (!${same})`, () => {
          // Other data may lead a formula to 0 / 0, where it says nothing of the result.
          const anything = this.#judging.uneven && !this.#readsOutput(node.right);
          code.line(`${same} = (${anything} || ${a} !== ${a}) && ${e} !== ${e} && !poison;`);
          if (judged && (!stated || this.#judging.uneven || this.#judging.tight))
            code.block(`if (${error} < Infinity)`, () =>
              this.#allow(code, left, right, { same, error, size }),
            );
          code.line(`if (${same}) ${this.totals.allowed}++;`);
        });
      code.line(`if (!${same}) { ${noteNaN} missed = ${error}; }`);
      if (judged) code.line(`else if (${error} < Infinity) { ${this.tally(error)} }`);
    });
    return same;
  }

  /** An expected value counts as the buffer holds it, since one that underflows or overflows there asks for no more. */
  #noteInformative(code: Code, expected: Term, precision: FloatName | undefined): void {
    this.informative ??= code.tally();
    code.block(`if (${this.informative} <= 0)`, () => {
      const held = code.refer(ROUNDING[precision ?? 'double']);
      const size = code.declare(`Math.abs(${held}(${emitFloat(code, expected)}))`);
      code.line(
        `${this.informative} = ${size} > ${this.#check.tolerance?.abs ?? 0} && ${size} < Infinity ? 1 : -1;`,
      );
    });
  }

  #allow(
    code: Code,
    left: Term,
    right: Term,
    { same, error, size }: Record<'same' | 'error' | 'size', string>,
  ): void {
    const { precision } = left;
    if (!precision || this.#judging.tight) {
      if (left.rounds || right.rounds) this.#tryRounding(code, left, right, same);
      return;
    }
    const relative = DEFAULT_RELATIVE[precision];
    // Devices may flush subnormal numbers to zero.
    const flushed = precision === 'half' ? 0 : 2 ** SCALARS[precision].minExponent;
    // A kernel may reach a small value by way of larger ones, which neither a formula nor a reference shows.
    const { outputs, uneven } = this.#judging;
    const output = [left.source, right.source].find((each) => each && (outputs?.includes(each.name) ?? true));
    let typical: number | undefined;
    const floor = (): number => {
      typical ??= output ? typicalSize(output.contents(), output.count, uneven ? 1 : 0.5) : 0;
      return relative * typical;
    };
    const isSmall = code.declare(`${error} <= ${code.refer(floor)}()`);
    code.line(
      `${same} = ${error} <= ${relative} * ${size} + ${flushed} || (${isSmall} && ${error} < ${size} / 2);`,
    );
    if (left.rounds || right.rounds) this.#tryRounding(code, left, right, same);
    code.line(`if (!${same} && ${isSmall}) { ${same} = true; if (${size} > 0) ${this.totals.lost}++; }`);
  }

  /** Integers have no fraction to leave room for, so rounding must move them by all of their difference. */
  #tryRounding(code: Code, left: Term, right: Term, same: string): void {
    const ties = !left.precision;
    const perturbation = new Perturbation(left.precision ?? right.precision ?? 'float', {
      ties,
      tight: this.#judging.tight,
    });
    const exact = code.declare(emitDifference(code, left, right));
    const trials = code.declare(
      `${this.totals.failures} < ${HOPELESS.failures} ? ${TRIALS.count} : ${HOPELESS.trials}`,
    );
    code.line(`${code.refer(perturbation.restart)}();`);
    code.loop(`(${same} ? 0 : ${trials})`, (trial) => {
      perturbation.trial = trial;
      code.block('try', () =>
        code.perturbedBy(perturbation, () => {
          this.emitPoint(code);
          const moved = code.declare(emitDifference(code, left, right));
          const reach = code.declare(`${ties ? 1 : TRIALS.reach} * Math.abs(${moved} - ${exact})`);
          code.line(`${same} = !nan && ${reach} >= Math.abs(${exact}) && ${reach} < Infinity;`);
        }),
      );
      // A perturbed value may take an index out of range. Such a trial shows nothing.
      code.line('catch {}');
    });
  }
}

function emitDifference(code: Code, left: Term, right: Term): string {
  return left.kind === 'int' && right.kind === 'int' && (left.big || right.big)
    ? `Number(${emitBig(code, left)} - ${emitBig(code, right)})`
    : `${emitFloat(code, left)} - ${emitFloat(code, right)}`;
}
