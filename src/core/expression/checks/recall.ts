// A check is tried again on wrong outputs, and nearly always fails at its first point. Where that point is a long
// sum of the inputs, as in a reduction, the trials take its value from the pass that computed it.

import type { Value } from '../../protocol/expression.js';
import type { Code } from '../compiler/code.js';
import { emit, emitLow, type Term } from '../compiler/term.js';
import { textOf } from '../fault.js';
import type { Node } from '../syntax/parse.js';
import { presentNamesIn } from '../syntax/tree.js';

/** Looking a value up costs nothing beside this many operations. */
const COSTLY = 2 ** 16;

/** A costly part of a check, at one point. */
export interface Recalled {
  key: string;
  /** The names whose present contents it may read. */
  names: string[];
  value: Value;
}

export class Recall {
  /** What was computed at the first point since `restart`. */
  found: Recalled[] = [];
  readonly #known: Map<string, Value>;
  #inUse = false;
  #points = 0;
  #point = '';

  constructor(known: Recalled[] = []) {
    this.#known = new Map(known.map(({ key, value }) => [key, value]));
  }

  restart(): void {
    [this.found, this.#points] = [[], 0];
  }

  /** Emits the start of a point, after the check is compiled. */
  emitPoint(code: Code, index: Term[]): void {
    if (!this.#inUse) return;
    const begin = (...values: Value[]): void => {
      this.#point = values.join();
      this.#points++;
    };
    code.line(`${code.refer(begin)}(${index.map((term) => emit(code, term))});`);
  }

  /** The term of a node that depends on nothing but the point and the buffers. */
  around(term: Term, node: Node): Term {
    if (term.cost < COSTLY || term.constant !== undefined) return term;
    this.#inUse = true;
    const recalling =
      (form: string, compute: typeof emit) =>
      (code: Code): string => {
        if (code.perturbation) return compute(code, term);
        const key = (): string => `${this.#point} ${form} ${textOf(node)}`;
        const lookUp = (): Value | undefined => this.#known.get(key());
        const note = (value: Value): Value => {
          if (this.#points === 1) this.found.push({ key: key(), names: presentNamesIn(node), value });
          return value;
        };
        const name = code.declare(`${code.refer(lookUp)}()`);
        code.block(`if (${name} === undefined)`, () =>
          code.line(`${name} = ${code.refer(note)}(${compute(code, term)});`),
        );
        return name;
      };
    return { ...term, emit: recalling('whole', emit), low: term.low && recalling('low', emitLow) };
  }
}
