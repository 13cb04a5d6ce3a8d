// @module-tag long

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Code } from '../../src/core/expression/compiler/code.js';
import { spanning } from '../../src/core/expression/compiler/range.js';
import { computed, constant, emit, NEEDS } from '../../src/core/expression/compiler/term.js';
import { termOf } from '../../src/core/expression/evaluate.js';
import { compileFill } from '../../src/core/expression/fill.js';
import { PAGE, Scope } from '../../src/core/expression/scope.js';
import { SuiteError } from '../../src/core/protocol/diagnostic.js';
import { SCALARS } from '../../src/core/protocol/element.js';
import { edgy, models, Undefined } from './model.js';
import { check, scopeWith, valueFor, written } from './support.js';

const RUNS = { seed: 1, numRuns: Number(process.env.BENCH_TEST_RUNS ?? 1000) };

function outcome(work: () => unknown) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Undefined || error instanceof SuiteError) return 'an error';
    throw error;
  }
}

/** Runs the code that is generated for an expression, and holds an integer to the range claimed for it. */
function run(text: string, scope: Scope) {
  const term = termOf(written(text), scope, 'value');
  const code = new Code();
  code.line(`return ${emit(code, term)};`);
  const value = code.finish<() => bigint>('')();
  if (term.kind !== 'int') return value;
  expect(value >= term.range.low && value <= term.range.high).toBe(true);
  return BigInt(value);
}

test('constants fold to what plain arithmetic gives', () => {
  fc.assert(
    fc.property(models([], []).any, ({ text, value }) => {
      expect(outcome(() => valueFor(text))).toBe(outcome(() => value({})));
    }),
    RUNS,
  );
});

test('so do variables, whatever range is known for them', () => {
  const ranged = fc.tuple(edgy, edgy);
  fc.assert(
    fc.property(models(['p', 'q'], ['f']).any, ranged, ranged, fc.double(), ({ text, value }, p, q, f) => {
      const scope = new Scope().define(
        'f',
        computed('float', { needs: NEEDS.case, cost: 1 }, (code) => `${code.refer([f])}[0]`),
      );
      for (const [name, [actual, other]] of Object.entries({ p, q })) {
        const held = (code: Code) => code.refer(term.big ? actual : Number(actual));
        const term = computed('int', { needs: NEEDS.case, cost: 1 }, held, spanning(actual, other));
        scope.define(name, term);
      }
      expect(outcome(() => run(text, scope))).toBe(outcome(() => value({ p: p[0], q: q[0], f })));
    }),
    RUNS,
  );
});

const stored = fc
  .tuple(fc.constantFrom('char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'), edgy)
  .map(([scalar, value]) => {
    const { bytes, signed } = SCALARS[scalar];
    return [scalar, (signed ? BigInt.asIntN : BigInt.asUintN)(8 * bytes, value)] as const;
  });

test('so do the components of buffers, in generated code, in fills and in checks', () => {
  const { any } = models(['a[i]', 'b[i]'], ['x[i]']);
  fc.assert(
    fc.property(any, stored, stored, fc.float(), ({ text, value }, [aType, a], [bType, b], x) => {
      const count = 16;
      const all = (each: unknown) => Array(count).fill(each);
      const buffers = { a: [aType, all(a)], b: [bType, all(b)], x: ['float', all(x)] } as never;
      const expected = outcome(() => value({ 'a[i]': a, 'b[i]': b, 'x[i]': x }));
      expect(outcome(() => run(text, scopeWith(buffers).define('i', constant(3n))))).toBe(expected);
      if (typeof expected !== 'bigint') return;
      const page = new Int32Array(count);
      compileFill(written(`int(${text})`), scopeWith(buffers), 'int', count)(page, 0);
      expect([...page]).toEqual(all(Number(BigInt.asIntN(32, expected))));
      // In a check, floats are equal within a tolerance, and a NaN fails the point.
      if (/x\[|sqrt|\/|e[+-]/.test(text)) return;
      const failures = (than: bigint) =>
        check(`${text} == ${than}`, buffers, { counts: { i: count } }).failures;
      expect([failures(expected), failures(expected + 1n)]).toEqual([0, count]);
    }),
    RUNS,
  );
});

test('reads of one buffer at several strides find their pages, though few are kept', () => {
  const a = new Int32Array(13 * PAGE + 5).map((_, at) => Math.imul(at, 2654435761) >> 8);
  const read = fc.tuple(fc.nat(9 * PAGE), fc.integer({ min: -3, max: 9 }), fc.nat(PAGE / 4), fc.boolean());
  fc.assert(
    fc.property(
      fc.array(read, { minLength: 1, maxLength: 8 }),
      fc.integer({ min: 10, max: 70000 }),
      (reads, n) => {
        const parts = reads.map(([start, step, jump, plain]) => {
          const index = `${start + 3 * n} + ${step} * k + j * ${jump}`;
          return `a[${plain ? index : `max(0, ${index})`}]`;
        });
        let total = 0;
        for (const [start, step, jump] of reads)
          for (let j = 0; j < 2; j++)
            for (let k = 0; k < n; k++) total += a[start + 3 * n + step * k + j * jump];
        const text = `sum(j, 2, sum(k, ${n}, ${parts.join(' + ')}))`;
        expect(run(text, scopeWith({ a: ['int', a] }))).toBe(BigInt(total));
      },
    ),
    { seed: 1, numRuns: 30, endOnFailure: true },
  );
});
