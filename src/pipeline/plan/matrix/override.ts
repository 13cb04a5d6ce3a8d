// `--set name=a,b`

import { suggest } from '../../../core/expression/fault.js';
import { type Node, parse } from '../../../core/expression/syntax/parse.js';
import { SuiteError } from '../../../core/protocol/diagnostic.js';
import { InputError } from '../../../core/protocol/errors.js';
import type { Value } from '../../../core/protocol/expression.js';
import { firstRepeat, literal, valueKey, wordFault } from '../../suite/literal.js';
import type { Benchmark } from '../../suite/model.js';
import type { Axis } from '../../suite/model-parts.js';

/** Name → the values that replace its own, as a command line spells them. */
export type Overrides = Record<string, string[]>;

function namesOf({ axes, lets }: Benchmark): string[] {
  return [...axes.flatMap(({ names }) => names), ...lets].map(({ name }) => name);
}

/** Whether an expression can give a word, as far as its text tells. `named` answers that for a name. */
function mayBeWord(node: Node, named: (name: string) => boolean): boolean {
  if (node.type === 'literal') return typeof node.value === 'string';
  if (node.type === 'name') return named(node.name);
  if (node.type === 'apply' || node.type === 'argument') return mayBeWord(node.value, named);
  if (node.type === 'call')
    return node.name === 'if' && node.args.slice(1).some((arg) => mayBeWord(arg, named));
  return node.type === 'member';
}

/** The parameters and `let` values of a benchmark that are never words. */
function wordless({ axes, lets }: Benchmark): Set<string> {
  const found = new Set<string>();
  for (const { names, rows } of axes)
    for (const [column, { name }] of names.entries())
      if (rows.length > 0 && rows.every((row) => typeof row[column] !== 'string')) found.add(name);
  for (const { name, value } of lets) {
    try {
      if (!mayBeWord(parse(value), (other) => !found.has(other))) found.add(name);
    } catch (error) {
      // Setting a value replaces its expression, and so any fault in that.
      if (!(error instanceof SuiteError)) throw error;
    }
  }
  return found;
}

function parseValues(name: string, texts: string[], benchmarks: Benchmark[]): Value[] {
  const refuse = (why: string, hint?: string): never => {
    throw new InputError(`--set ${name}: ${why}${hint ? `\n  hint: ${hint}` : ''}`);
  };
  const known = [...new Set(benchmarks.flatMap(namesOf))];
  if (!known.includes(name))
    refuse(
      'no benchmark has a parameter or `let` value of this name',
      suggest(name, known) ?? `they have ${known.join(', ') || 'none'}`,
    );
  const listed = benchmarks
    .flatMap(({ axes }) => axes)
    .flatMap(({ names, rows }) =>
      names.flatMap((each, column) => (each.name === name ? rows.map((row) => row[column]) : [])),
    );
  const takesWords = benchmarks.some((each) => namesOf(each).includes(name) && !wordless(each).has(name));
  const values = texts.map((text) => {
    const value = literal(text.trim());
    if (typeof value === 'number' && !Number.isFinite(value)) refuse(`\`${text}\` is too large for a float`);
    if (typeof value !== 'string' || listed.includes(value)) return value;
    const fault = value === '' ? (['a value is empty'] as const) : wordFault(value);
    if (fault) refuse(fault[0], fault[1]);
    return takesWords
      ? value
      : refuse(`\`${value}\` is a word, and the suite's values are not`, suggest(value, ['true', 'false']));
  });
  const repeat = firstRepeat(values.map((value) => [value]));
  if (repeat >= 0) refuse(`${texts[repeat]} stands twice, which gives two cases one identity`);
  return values.length > 0 ? values : refuse('there are no values');
}

/** Values that move together stay together: the rows that match are kept. If all are set, they combine freely. */
function overrideAxis(axis: Axis, sets: Map<string, Value[]>): Axis[] {
  const given = axis.names.map(({ name }) => sets.get(name));
  if (!given.some(Boolean) || axis.rows.length === 0) return [axis];
  const matches = (values: Value[], value: Value | undefined): boolean =>
    values.some((each) => valueKey(each) === valueKey(value as Value));
  const rows = axis.rows.filter((row) =>
    given.every((values, column) => !values || matches(values, row[column])),
  );
  const covered = given.every(
    (values, column) =>
      !values ||
      values.every((value) =>
        matches(
          rows.map((row) => row[column] as Value),
          value,
        ),
      ),
  );
  if (covered && axis.names.length > 1) return [{ ...axis, rows }];
  if (given.every(Boolean))
    return axis.names.map((named, column) => ({
      names: [named],
      rows: (given[column] ?? []).map((value) => [value]),
    }));
  const names = axis.names.map(({ name }) => name);
  throw new InputError(
    `--set: ${names.join(' and ')} move together, and the suite has no such values\n  hint: choose among its values, or set all of ${names.join(', ')}`,
  );
}

/** A `let` value that is set becomes a parameter, so that the case's identity shows it. */
export function applyOverrides(benchmarks: Benchmark[], overrides: Overrides): Benchmark[] {
  const sets = new Map(
    Object.entries(overrides).map(([name, texts]) => [name, parseValues(name, texts, benchmarks)]),
  );
  return benchmarks.map((benchmark) => {
    const promoted = benchmark.lets.flatMap(({ name, at }) => {
      const values = sets.get(name);
      return values ? [{ names: [{ name, at }], rows: values.map((value) => [value]) }] : [];
    });
    const axes = [...benchmark.axes.flatMap((axis) => overrideAxis(axis, sets)), ...promoted];
    return { ...benchmark, axes, lets: benchmark.lets.filter(({ name }) => !sets.has(name)) };
  });
}
