// The `let` values of a check. Each is worked out where it is first needed, so a value that an `if` guards
// may index out of range at the points where it is not used.

import type { Operand, Scope } from '../scope.js';
import type { Node } from '../syntax/parse.js';
import type { Context } from './context.js';
import { computed, emit, type Term, WORTH_KEEPING } from './term.js';

export class Lets {
  readonly #scope: Scope;
  readonly #compiled = new Map<string, Operand>();
  /** The costly values, and the variables that keep them for a point. Absent where there is no point. */
  readonly #kept: { cost: number; name: string }[] | undefined;

  /** `scope` has the check's indices, and none of the loops inside it. With `keeps`, `around` must be called. */
  constructor(scope: Scope, keeps = false) {
    this.#scope = scope;
    this.#kept = keeps ? [] : undefined;
  }

  use({ name, value }: Node & { type: 'let' }, context: Context): Operand {
    const operand =
      this.#compiled.get(name) ??
      this.#keep(context.compile(value, { ...context, scope: this.#scope, looping: false }));
    this.#compiled.set(name, operand);
    return operand;
  }

  #keep(term: Operand): Operand {
    if (!this.#kept || !('cost' in term) || term.cost < WORTH_KEEPING) return term;
    const slot = { cost: term.cost, name: '' };
    this.#kept.push(slot);
    const kept = computed(
      term.kind,
      { ...term, cost: 1 },
      (code) => {
        const name = code.perturbation?.variableFor(code, slot) ?? slot.name;
        code.block(`if (${name} === undefined)`, () => code.line(`${name} = ${emit(code, term)};`));
        return name;
      },
      term.range,
    );
    return { ...kept, big: term.big };
  }

  /** The condition of one point, with the variables for its values. */
  around(condition: Term): Term {
    const kept = this.#kept ?? [];
    if (kept.length === 0) return condition;
    const cost = kept.reduce((total, slot) => total + slot.cost, condition.cost);
    return computed('bool', { ...condition, cost }, (code) => {
      for (const slot of kept) slot.name = code.declare('undefined');
      return emit(code, condition);
    });
  }
}
