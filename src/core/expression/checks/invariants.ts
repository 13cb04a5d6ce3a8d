// A costly part of a check is worked out again only when an index that it uses has changed: a row's sum once for the row.

import type { Value } from '../../protocol/expression.js';
import { computed, emit, type Term, WORTH_KEEPING } from '../compiler/term.js';
import { likelyTrips } from '../operations/loops.js';
import type { Node } from '../syntax/parse.js';
import { namesIn } from '../syntax/tree.js';
import type { Dimension } from './points.js';

/** A kept value, the indices that it is for, and whether working it out met a NaN or poison. */
interface Memory {
  value?: Value;
  at: Value[];
  nan: boolean;
  poison: boolean;
}

const blank = (): Memory => ({ value: undefined, at: [], nan: false, poison: false });

/** The term of a node that stands in no loop but those of the check's own `dimensions`. */
export function hoisted(term: Term, node: Node, dimensions: Dimension[], sample?: number): Term {
  if (term.cost < WORTH_KEEPING || term.kind === 'bool' || term.fraction || term.constant !== undefined)
    return term;
  const names = namesIn(node);
  const depth = dimensions.findLastIndex(({ name }) => names.includes(name)) + 1;
  const points = dimensions.slice(depth).reduce((total, { length }) => total * likelyTrips(length), 1);
  // Sampled points seldom share a row.
  const uses = sample === undefined ? points : depth === 0 ? Math.min(points, sample) : 1;
  if (uses < 2) return term;
  const exact: Memory[] = [];
  const kept = computed(
    term.kind,
    { ...term, cost: 1 + term.cost / uses },
    (code) => {
      // Each trial of rounding errors has a value of its own.
      const { perturbation } = code;
      const own = code.declare(
        `${code.refer(perturbation ? [] : exact)}[${perturbation?.trial ?? 0}] ??= ${code.refer(blank)}()`,
      );
      const indices = dimensions.slice(0, depth).map(({ value }) => emit(code, value));
      const moved = indices.map((index, place) => ` || ${own}.at[${place}] !== ${index}`).join('');
      const renew = (): void => {
        code.line('let nan = false, poison = false;');
        code.line(`Object.assign(${own}, { value: ${emit(code, term)}, at: [${indices}], nan, poison });`);
      };
      code.block(`if (${own}.value === undefined${moved})`, () =>
        perturbation ? perturbation.apart(code, renew) : renew(),
      );
      code.line(`nan ||= ${own}.nan; poison ||= ${own}.poison;`);
      return `${own}.value`;
    },
    term.range,
  );
  return { ...kept, big: term.big };
}
