// Several launches of a kernel are the cases of one benchmark. Whatever differs between them becomes an `if`.

import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../pipeline/results/group-by.js';
import type { Item, ItemMap } from '../../pipeline/suite/yaml/print-yaml.js';

/** The launches differ in what no expression can choose. */
export class Unlike extends Error {}

/** Keys whose values are no expressions. */
const FIXED = new Set(['type', 'sampler', 'normalized', 'structs', 'parameters']);

function isValue(item: Item): item is string | number {
  return typeof item === 'string' || typeof item === 'number';
}

export interface Which {
  launch: number;
  varied: boolean;
}

/** The commonest value needs no condition, and nor does that of a varied launch which its original shares. */
function choice(values: (string | number)[], cases: Which[]): Item {
  const all = cases.map((each, at) => ({ ...each, value: values[at] }));
  const real = all.filter(({ varied }) => !varied);
  const [usual, ...others] = groupBy(real, ({ value }) => value).sort((a, b) => b.length - a.length);
  const ofReal = others.reduceRight<Item>(
    (rest, alike) =>
      `if(${alike.map(({ launch }) => `launch == ${launch}`).join(' || ')}, ${alike[0].value}, ${rest})`,
    usual?.[0].value,
  );
  const odd = all.find((each) =>
    real.some(({ launch, value }) => launch === each.launch && value !== each.value),
  );
  return odd ? `if(varied, ${odd.value}, ${ofReal})` : ofReal;
}

/** One item that is each of `items` in its case. */
export function byCase(items: Item[], cases: Which[], key = ''): Item {
  const [first] = items;
  if (items.every((item) => isDeepStrictEqual(item, first))) return first;
  if (FIXED.has(key)) throw new Unlike();
  if (items.every(isValue)) return choice(items, cases);
  const keys = items.map((item) =>
    item && typeof item === 'object' ? `${Array.isArray(item)} ${Object.keys(item)}` : undefined,
  );
  if (keys.some((each) => each === undefined || each !== keys[0])) throw new Unlike();
  const entries = Object.keys(first as ItemMap).map((name): [string, Item] => [
    name,
    byCase(
      items.map((item) => (item as ItemMap)[name]),
      cases,
      name,
    ),
  ]);
  return Array.isArray(first) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
