import type { Value } from '../../core/protocol/expression.js';
import type { CaseIdentity, Parameters } from '../../core/stored/identity.js';
import { valueKey } from '../suite/literal.js';
import type { Benchmark } from '../suite/model.js';

export interface Case {
  benchmark: Benchmark;
  /** Its parameters, in the order declared. */
  values: [string, Value][];
}

function stored(value: Value): Parameters[string] {
  if (typeof value !== 'bigint' && !Number.isInteger(value)) return value;
  const number = Number(value);
  if (Number.isSafeInteger(number)) return number + 0;
  // A float this large has no digits to lose.
  return typeof value === 'number' ? value : valueKey(value);
}

export function identityOf({ benchmark, values }: Case): CaseIdentity {
  return {
    suite: benchmark.suite,
    benchmark: benchmark.name,
    parameters: Object.fromEntries(values.map(([name, value]) => [name, stored(value)])),
  };
}

/** A benchmark's baseline. Where it singles out one row of values that move together, the whole row is meant. */
export function baselineOf(benchmark: Benchmark): Parameters | undefined {
  const named = new Map(benchmark.baseline);
  const implied = benchmark.axes.flatMap(({ names, rows }) => {
    if (!names.some(({ name }) => named.has(name))) return [];
    const [row, rival] = rows.filter((values) =>
      names.every(({ name }, column) => {
        const value = values[column] as Value;
        return valueKey(named.get(name) ?? value) === valueKey(value);
      }),
    );
    return row && !rival
      ? names.map(({ name }, column): [string, Value] => [name, row[column] as Value])
      : [];
  });
  return named.size > 0 ? identityOf({ benchmark, values: [...named, ...implied] }).parameters : undefined;
}
