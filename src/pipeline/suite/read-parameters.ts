import { alreadyReported, suggest } from '../../core/expression/fault.js';
import { Scope } from '../../core/expression/scope.js';
import { expand } from '../../core/expression/sequence.js';
import { fail } from '../../core/protocol/diagnostic.js';
import type { Value, ValueRange } from '../../core/protocol/expression.js';
import type { Fields } from './fields.js';
import { firstRepeat, literal, valueKey, wordFault } from './literal.js';
import type { Axis, Named } from './model-parts.js';
import { type Entry, entriesOf, field, itemsOf, type Tree } from './yaml/tree.js';

export function readRange(node: Tree, fields: Fields): ValueRange {
  const [progression = 'step', second] = (['step', 'times', 'divide'] as const).filter((key) =>
    field(node, key),
  );
  if (second) fields.faults.add(node.at, `a range has both \`${progression}\` and \`${second}\``, 'keep one');
  const [from, to] = [
    fields.required(node, 'from', fields.expression),
    fields.required(node, 'to', fields.expression),
  ];
  return { from, to, progression, by: fields.optional(node, progression, fields.expression) };
}

function readValue(node: Tree | undefined, others: Set<string>): Value {
  if (node?.kind !== 'scalar') throw alreadyReported();
  const value = literal(node.text);
  if (typeof value === 'number' && !Number.isFinite(value))
    fail(node.at, `\`${node.text}\` is too large for a float`);
  if (typeof value !== 'string' || node.quoted) return value;
  if (others.has(value))
    fail(
      node.at,
      `a parameter's value is a literal, and \`${value}\` is also a name here`,
      'use `let` for its value, or quote it to mean a word',
    );
  const fault = wordFault(value);
  return fault ? fail(node.at, ...fault) : value;
}

function namesOf({ name, key, value }: Entry): Named[] {
  const first = value.kind === 'list' ? value.items[0] : undefined;
  return first?.kind === 'map'
    ? entriesOf(first).map((entry) => ({ name: entry.name, at: entry.key }))
    : [{ name, at: key }];
}

function readRows(entry: Entry, fields: Fields, others: Set<string>): Value[][] {
  const { value: node, name } = entry;
  const names = namesOf(entry).map((each) => each.name);
  const items = itemsOf(node);
  const linked = node.kind === 'list' && items[0]?.kind === 'map';
  const rowOf = (item: Tree): Value[] => {
    if (item.kind === 'broken') throw alreadyReported();
    const keys = entriesOf(item).map((each) => each.name);
    if (
      linked
        ? keys.length !== names.length || !names.every((each) => keys.includes(each))
        : item.kind === 'map'
    ) {
      fail(
        item.at,
        `the values of \`${name}\` differ in shape`,
        linked ? `each is a map of ${names.join(', ')}` : 'each is one value, or each is a map',
      );
    }
    return linked ? names.map((each) => readValue(field(item, each), others)) : [readValue(item, others)];
  };
  const rows =
    node.kind === 'map'
      ? (expand(readRange(node, fields), new Scope()) ?? []).map((value) => [value])
      : items.map(rowOf);
  if (rows.length === 0)
    fail(
      node.at,
      `\`${name}\` has no values`,
      node.kind === 'map' ? 'a range descends with `divide`, or a negative `step`' : undefined,
    );
  const repeat = items[node.kind === 'list' ? firstRepeat(rows) : -1];
  if (repeat) fail(repeat.at, `\`${name}\` has this value twice, which gives two cases one identity`);
  return rows;
}

export function readAxes(benchmark: Tree, fields: Fields): Axis[] {
  const entries = entriesOf(field(benchmark, 'parameters'));
  const names = [...entries.flatMap(namesOf), ...entriesOf(field(benchmark, 'let'))].map(({ name }) => name);
  return entries.map((entry) => {
    const others = new Set(names.filter((name) => name !== entry.name));
    return {
      names: namesOf(entry),
      rows: fields.faults.attempt(() => readRows(entry, fields, others)) ?? [],
    };
  });
}

/** The most values that a hint lists. */
const VALUES_LISTED = 12;

export function readBaseline(benchmark: Tree, axes: Axis[], fields: Fields): [string, Value][] {
  const columns = new Map(
    axes.flatMap(({ names, rows }) =>
      names.map(({ name }, column) => [name, rows.map((row) => row[column] as Value)] as const),
    ),
  );
  const read = ({ name, key, value: node }: Entry): [string, Value] => {
    const names = [...columns.keys()];
    const values =
      columns.get(name) ??
      fail(
        key,
        `\`${name}\` is not a parameter of this benchmark`,
        suggest(name, names) ?? `it has ${names.join(', ') || 'none'}`,
      );
    if (node.kind !== 'scalar' || values.length === 0) throw alreadyReported();
    const wanted = valueKey(literal(node.text));
    const keys = [...new Set(values.map(valueKey))];
    const listed = `it has ${keys.slice(0, VALUES_LISTED).join(', ')}${keys.length > VALUES_LISTED ? ', …' : ''}`;
    const found = values.find((each) => valueKey(each) === wanted);
    return [name, found ?? fail(node.at, `\`${name}\` has no value \`${node.text}\``, listed)];
  };
  return entriesOf(field(benchmark, 'baseline')).flatMap(
    (entry) => fields.faults.attempt(() => [read(entry)]) ?? [],
  );
}
