// Several launches of a kernel are the cases of one benchmark. Whatever differs between them becomes an `if`.

import { isDeepStrictEqual } from 'node:util';
import type { Item, ItemMap } from '../../pipeline/suite/yaml/print-yaml.js';

/** The launches differ in what no expression can choose. */
export class Unlike extends Error {}

/** Keys whose values are no expressions. */
const FIXED = new Set(['type', 'sampler', 'normalized', 'structs', 'parameters']);

function isValue(item: Item): item is string | number {
  return typeof item === 'string' || typeof item === 'number';
}

/** One item that is each of `items` in the case that meets its condition. The last needs none. */
export function byCase(items: Item[], conditions: string[], key = ''): Item {
  const [first] = items;
  if (items.every((item) => isDeepStrictEqual(item, first))) return first;
  if (FIXED.has(key)) throw new Unlike();
  if (items.every(isValue))
    return items.reduceRight((rest, item, at) =>
      item === rest ? rest : `if(${conditions[at]}, ${item}, ${rest})`,
    );
  const keys = items.map((item) =>
    item && typeof item === 'object' ? `${Array.isArray(item)} ${Object.keys(item)}` : undefined,
  );
  if (keys.some((each) => each === undefined || each !== keys[0])) throw new Unlike();
  const entries = Object.keys(first as ItemMap).map((name): [string, Item] => [
    name,
    byCase(
      items.map((item) => (item as ItemMap)[name]),
      conditions,
      name,
    ),
  ]);
  return Array.isArray(first) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
