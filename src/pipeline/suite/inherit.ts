// How a benchmark inherits `defaults`, and a launch its benchmark's program.

import type { Faults } from './faults.js';
import { type Entry, entriesOf, field, type MapNode, type Tree } from './yaml/tree.js';

export const MACROS = ['defines', 'redefines'];
const MERGED_BY_NAME = ['parameters', 'let', 'functions', ...MACROS, 'structs', 'buffers', 'metrics'];
/** A program is given by one of these. */
const RIVALS = ['source', 'code', 'binary'];

/** `defines: [n]` is short for `defines: { n: $n }`. */
function namedEntries(node: Tree | undefined): Entry[] {
  if (node?.kind !== 'list') return entriesOf(node);
  return node.items.flatMap((item) =>
    item.kind === 'scalar'
      ? [{ name: item.text, key: item.at, value: { ...item, text: `\${${item.text}}` } }]
      : [],
  );
}

function mergeByName(base: Tree | undefined, { name: key, value: own }: Entry, faults: Faults): Tree {
  if (own.kind !== 'map' && !(own.kind === 'list' && MACROS.includes(key))) return own;
  const entries = new Map(namedEntries(base).map((entry) => [entry.name, entry]));
  for (const entry of namedEntries(own)) {
    if (entry.value.kind !== 'null') entries.set(entry.name, entry);
    else if (!entries.delete(entry.name)) {
      const hint = MACROS.includes(key) ? 'write `""` to define it as nothing' : undefined;
      faults.add(
        entry.key,
        `\`${entry.name}\` has no value, and there is no inherited entry for \`null\` to remove`,
        hint,
      );
      entries.set(entry.name, { ...entry, value: { kind: 'broken', at: entry.key } });
    }
  }
  return { kind: 'map', at: own.at, entries };
}

/** Merges `own` over `base`, which must itself be a result of this function. */
export function inherit(base: MapNode | undefined, own: Tree, faults: Faults): MapNode {
  const entries = new Map(base?.entries);
  const [first, second] = RIVALS.filter((name) => field(own, name));
  if (first) for (const rival of RIVALS) entries.delete(rival);
  for (const entry of entriesOf(own)) {
    const { name } = entry;
    if (name === second) faults.add(entry.key, `\`${first}\` and \`${second}\` are both given`, 'keep one');
    entries.set(
      name,
      MERGED_BY_NAME.includes(name)
        ? { ...entry, value: mergeByName(field(base, name), entry, faults) }
        : entry,
    );
  }
  return { kind: 'map', at: own.at, entries };
}
