// What a run adds to each component. A checksum shows that only for 32-bit integers, and this for any small buffer.

import { PAGE, type Page } from '../../expression/scope.js';
import { componentsOf } from '../../protocol/element.js';
import { storedContents } from '../memory/paging.js';
import type { OpenCase } from '../open-case.js';

/** The gains as bytes, in the buffer's own arithmetic. A buffer of more than a page is left out. */
export function gainsDuring(
  { memory, queue }: OpenCase,
  names: string[],
  run: () => void,
): Map<string, Buffer> {
  const read = (name: string): Page => {
    const { plan, storage } = memory.get(name);
    return storedContents(queue, storage, plan.type).load(0).slice();
  };
  const small = names.filter((name) => componentsOf(memory.get(name).plan) <= PAGE);
  const before = new Map(small.map((name) => [name, read(name)]));
  run();
  return new Map(
    [...before].map(([name, was]) => {
      const gain = read(name);
      for (let at = 0; at < gain.length; at++) gain[at] = (gain[at] as number) - (was[at] as number);
      return [name, Buffer.from(gain.buffer)];
    }),
  );
}
