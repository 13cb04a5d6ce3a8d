// A random order of 0 … count − 1 as a function of the index, so that any page can be computed alone.

import type { PageWriter } from '../../core/expression/fill.js';
import { componentsOf, SCALARS } from '../../core/protocol/element.js';
import type { Redraw } from '../../core/protocol/fills.js';
import type { Allocation } from '../memory/allocations.js';
import type { HostContext } from './context.js';
import { keyOf, word } from './random-data.js';

/** Four rounds look random for large counts. Small ones need more before every order is about as likely. */
const ROUNDS = { few: 4, many: 16, fewFrom: 2 ** 16 };

/**
 * A Feistel network shuffles the cells of the smallest square that holds the count. A value that falls
 * beyond the count is shuffled again, until it is inside.
 */
export function shuffle(seed: number, name: string, count: number): (index: number) => number {
  const side = Math.ceil(Math.sqrt(count));
  const [offset, mask] = keyOf(seed, name);
  const masks = Int32Array.from({ length: count < ROUNDS.fewFrom ? ROUNDS.many : ROUNDS.few }, (_, round) =>
    word(round, offset, mask),
  );
  return (index) => {
    let value = index;
    do {
      let row = Math.floor(value / side);
      let column = value - row * side;
      for (let round = 0; round < masks.length; round++) {
        const moved =
          row + Math.floor((word(column, offset, masks[round] as number) >>> 0) * 2 ** -32 * side);
        row = column;
        column = moved < side ? moved : moved - side;
      }
      value = row * side + column;
    } while (value >= count);
    return value;
  };
}

export function writer({ salt = '' }: Redraw, { plan }: Allocation, { request }: HostContext): PageWriter {
  const valueAt = shuffle(request.seed, plan.name + salt, componentsOf(plan));
  const { kind, bytes } = SCALARS[plan.type.scalar];
  const store = kind === 'int' && bytes === 8 ? BigInt : Number;
  return (page, start) => {
    for (let at = 0; at < page.length; at++) page[at] = store(valueAt(start + at));
  };
}

export function contentsName({ salt }: Redraw, _: Allocation, { request }: HostContext): string {
  return `permutation ${request.seed} ${salt}`;
}
