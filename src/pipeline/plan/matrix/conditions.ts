// A benchmark's `where`, compiled to tests on positions in its matrix.

import { spanning, union } from '../../../core/expression/compiler/range.js';
import { computed, emit, NEEDS, type Term } from '../../../core/expression/compiler/term.js';
import { limitedCode, refuseCostly, termOf } from '../../../core/expression/evaluate.js';
import type { Binding } from '../../../core/expression/scope.js';
import { fail } from '../../../core/protocol/diagnostic.js';
import type { Expression, Value } from '../../../core/protocol/expression.js';
import { Faults } from '../../suite/faults.js';
import { Files } from '../../suite/files.js';
import type { Benchmark } from '../../suite/model.js';
import type { Named } from '../../suite/model-parts.js';
import { binderFor, commonKind } from '../bind/bind-case.js';

/** Of the loops in one condition, over all combinations: a few seconds' worth. */
const MAX_ITERATIONS = 1e8;
/** Code is emitted by recursion, which this keeps well inside the stack. */
const MAX_DEPTH = 256;

/** A row's number on each axis. */
export type Position = Int32Array;

export interface Condition {
  expression: Expression;
  /** The last axis that it looks at; -1 for none. */
  depth: number;
  holds(position: Position): boolean;
}

function column({ name, at }: Named, values: Value[], axis: number, onUse: () => void): Binding {
  const kind = commonKind(values);
  if (!kind)
    return {
      kind: 'unusable',
      faults: [{ at, message: `\`${name}\` has values of more than one kind, so \`where\` cannot use it` }],
    };
  const range = kind === 'int' ? values.map((value) => spanning(value as bigint)).reduce(union) : undefined;
  const term: Term = computed(
    kind,
    { needs: NEEDS.case, cost: 1 },
    (code) => {
      onUse();
      const table = kind === 'float' || (kind === 'int' && !term.big) ? values.map(Number) : values;
      return `${code.refer(table)}[at[${axis}]]`;
    },
    range,
  );
  return term;
}

/** Nothing where a condition is faulty. */
export function compileConditions(benchmark: Benchmark, faults: Faults): Condition[] | undefined {
  const { axes, lets, where } = benchmark;
  if (where.length === 0) return [];
  // The faults of structs are reported where the benchmark is checked.
  const aside = { files: new Files(), faults: new Faults(), allBranches: true, open: false, steps: 0 };
  const { scope } = binderFor(benchmark, aside, { allCases: true });
  let depth = -1;
  for (const [axis, { names, rows }] of axes.entries()) {
    const onUse = (): void => {
      depth = Math.max(depth, axis);
    };
    for (const [place, named] of names.entries())
      scope.define(
        named.name,
        column(
          named,
          rows.map((row) => row[place] as Value),
          axis,
          onUse,
        ),
      );
  }
  for (const { name, value } of lets) {
    const own = new Faults();
    const term = own.attempt(() => {
      const compiled = termOf(value, scope, 'value');
      refuseCostly(compiled, value);
      if ((compiled.depth ?? 0) > MAX_DEPTH)
        fail(value.at, `\`where\` follows a chain of at most ${MAX_DEPTH} operations through \`let\` values`);
      // However often it is used, it is computed once.
      return { ...compiled, cost: 1 };
    });
    if (!scope.lookup(name))
      scope.define(
        name,
        term ?? {
          kind: 'unusable',
          faults: own.diagnostics,
        },
      );
  }
  const before = faults.count;
  const conditions = where.flatMap(
    (expression) =>
      faults.attempt(() => {
        const term = termOf(expression, scope, 'condition');
        if (term.needs & NEEDS.device)
          fail(
            expression.at,
            '`where` may not depend on the device, since cases are the same on all',
            'move the condition to `requires`',
          );
        refuseCostly(term, expression);
        const code = limitedCode(expression, MAX_ITERATIONS);
        depth = -1;
        code.line(`return ${emit(code, term)};`);
        return { expression, depth, holds: code.finish<Condition['holds']>('at') };
      }) ?? [],
  );
  return faults.count === before ? conditions : undefined;
}
