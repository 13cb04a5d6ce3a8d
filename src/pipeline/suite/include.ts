// Benchmarks that a suite takes from another, and makes its own.

import { suggest } from '../../core/expression/fault.js';
import { listNames } from '../../core/protocol/wording.js';
import type { Faults } from './faults.js';
import { inherit } from './inherit.js';
import { type Entry, entriesOf, field, itemsOf, type MapNode, type Tree, textOf } from './yaml/tree.js';

/** A benchmark by its name, with all that it inherits merged in. */
export interface Merged extends Entry {
  value: MapNode;
}

function mapOf(entries: Entry[], { at }: Tree): MapNode {
  return { kind: 'map', at, entries: new Map(entries.map((entry) => [entry.name, entry])) };
}

function withPart(benchmark: MapNode, name: string, entries: Entry[]): MapNode {
  return mapOf(
    [...entriesOf(benchmark), { name, key: benchmark.at, value: mapOf(entries, benchmark) }],
    benchmark,
  );
}

/** The names that an entry of `parameters` or `let` defines. Parameters that move together have several. */
function namesIn({ name, value }: Entry): string[] {
  const [row] = value.kind === 'list' ? value.items : [];
  return row?.kind === 'map' ? [...row.entries.keys()] : [name];
}

function hasName(benchmark: Tree, name: string): boolean {
  return ['parameters', 'let'].some((part) =>
    entriesOf(field(benchmark, part)).flatMap(namesIn).includes(name),
  );
}

/** The chosen benchmarks, under the names that they get. */
function choose(choice: Tree | undefined, offered: Merged[], faults: Faults): Merged[] {
  if (!choice) return offered;
  const wanted =
    choice.kind === 'map'
      ? entriesOf(choice)
      : itemsOf(choice).map((value) => ({ name: textOf(value) ?? '', key: value.at, value }));
  const names = offered.map(({ name }) => name);
  return wanted.flatMap(({ name, key, value }) => {
    const there = textOf(value);
    const found = offered.find((each) => each.name === there);
    if (!found && there !== undefined)
      faults.add(
        value.at,
        `that suite has no benchmark \`${there}\``,
        suggest(there, names) ?? `it has ${names.join(', ')}`,
      );
    return found ? { name, key, value: found.value } : [];
  });
}

/** A list or a range makes a name a parameter, and anything else a `let` value, so that it is no part of a case's identity. */
function applySet(benchmark: MapNode, set: Entry[]): MapNode {
  const own = set.filter(({ name }) => hasName(benchmark, name));
  const [swept, fixed] = [true, false].map((list) =>
    own.filter(({ value }) => (value.kind === 'list' || value.kind === 'map') === list),
  ) as [Entry[], Entry[]];
  const without = (part: string, gone: Entry[]): Entry[] =>
    entriesOf(field(benchmark, part)).filter(
      (entry) => !gone.some(({ name }) => namesIn(entry).includes(name)),
    );
  const parameters = withPart(benchmark, 'parameters', [...without('parameters', own), ...swept]);
  return withPart(parameters, 'let', [...without('let', swept), ...fixed]);
}

/** To set one of some parameters that move together drops the others, so those need values too. */
function requireCompanions(set: Entry[], original: MapNode, result: MapNode, faults: Faults): void {
  for (const names of entriesOf(field(original, 'parameters')).map(namesIn)) {
    const entry = set.find(({ name }) => names.includes(name));
    const lost = names.filter((name) => !hasName(result, name));
    if (entry && lost.length > 0)
      faults.add(entry.key, `\`${entry.name}\` moves together with ${listNames(lost)}`, 'set them all');
  }
}

/** Puts the `let` values that `original` did not have before its own, which may now use them. */
function newLetsFirst(benchmark: MapNode, original: MapNode): MapNode {
  const lets = entriesOf(field(benchmark, 'let'));
  const isOld = ({ name }: Entry): boolean => field(field(original, 'let'), name) !== undefined;
  return withPart(benchmark, 'let', [...lets.filter((entry) => !isOld(entry)), ...lets.filter(isOld)]);
}

/**
 * The benchmarks that one entry of `include` takes. Over each go the including suite's `defaults`, the
 * entry's `set`, and that suite's own benchmark of the same name.
 */
export function takeBenchmarks(inclusion: Tree, offered: Merged[], suite: Tree, faults: Faults): Merged[] {
  const chosen = choose(field(inclusion, 'benchmarks'), offered, faults);
  const set = entriesOf(field(inclusion, 'set'));
  for (const { name, key } of chosen.length > 0 ? set : []) {
    if (!chosen.some(({ value }) => hasName(value, name)))
      faults.add(key, `no benchmark taken here has a parameter or \`let\` value \`${name}\``);
  }
  const over = (base: MapNode, own: Tree | undefined): MapNode => (own ? inherit(base, own, faults) : base);
  return chosen.map((entry) => {
    const adjusted = applySet(over(entry.value, field(suite, 'defaults')), set);
    const value = over(adjusted, field(field(suite, 'benchmarks'), entry.name));
    requireCompanions(set, entry.value, value, faults);
    return { ...entry, value: newLetsFirst(value, entry.value) };
  });
}
