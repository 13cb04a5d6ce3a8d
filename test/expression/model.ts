// Random expressions, each with a plain evaluator on BigInt and doubles that shares nothing with src/.

import fc from 'fast-check';

export type Values = Record<string, bigint | number>;
export interface Model<T> {
  text: string;
  value(names: Values): T;
}
type Int = Model<bigint>;
type Float = Model<number>;

/** Thrown where the language calls for an error. */
export class Undefined extends Error {}

function defined<T>(condition: boolean, value: () => T) {
  if (!condition) throw new Undefined();
  return value();
}

const ceilDiv = (a: bigint, b: bigint) =>
  defined(b !== 0n, () => a / b + (a % b !== 0n && a > 0n === b > 0n ? 1n : 0n));
const whole = (x: number) => defined(Number.isFinite(x), () => BigInt(x));

const INTEGER_PAIRS: Record<string, (a: bigint, b: bigint) => bigint> = {
  '(A + B)': (a, b) => a + b,
  '(A - B)': (a, b) => a - b,
  '(A * B)': (a, b) => a * b,
  '(A % B)': (a, b) => defined(b !== 0n, () => a % b),
  '(A & B)': (a, b) => a & b,
  '(A | B)': (a, b) => a | b,
  '(A << (B & 31))': (a, b) => a << (b & 31n),
  '(A << (B % 70))': (a, b) => defined(b % 70n >= 0n, () => a << (b % 70n)),
  '(A >> (B & 31))': (a, b) => a >> (b & 31n),
  '(A >> (B % 70))': (a, b) => defined(b % 70n >= 0n, () => a >> (b % 70n)),
  '(A ** (B & 3))': (a, b) => a ** (b & 3n),
  'xor(A, B)': (a, b) => a ^ b,
  'div(A, B)': (a, b) => defined(b !== 0n, () => a / b),
  'ceil_div(A, B)': ceilDiv,
  'round_up(A, B)': (a, b) => ceilDiv(a, b) * b,
  'min(A, B)': (a, b) => (a - b < 0n ? a : b),
  'max(A, B)': (a, b) => (a - b > 0n ? a : b),
  'sum(K, 3, A * K + B)': (a, b) => 3n * a + 3n * b,
  'sum(K, 20, A + B)': (a, b) => 20n * (a + b),
  'fold(K, 2, X, A, uint(X * 31 + B))': (a, b) => BigInt.asUintN(32, (a * 31n + b) * 31n + b),
  'fold(K, 2, X, A, X * B + K)': (a, b) => a * b * b + 1n,
};

const INTEGER_SINGLES: Record<string, (a: bigint) => bigint> = {
  '(-A)': (a) => -a,
  '(~A)': (a) => ~a,
  '(A ** 2)': (a) => a * a,
  '(A % 256)': (a) => a % 256n,
  '(A % 4294967296)': (a) => a % 4294967296n,
  'abs(A)': (a) => (a < 0n ? -a : a),
  'popcount(ulong(A))': (a) => BigInt(BigInt.asUintN(64, a).toString(2).split('1').length - 1),
  'popcount(uint(A))': (a) => BigInt(BigInt.asUintN(32, a).toString(2).split('1').length - 1),
  ...Object.fromEntries(
    Object.entries({ char: 8, short: 16, int: 32, long: 64 }).flatMap(([name, bits]) => [
      [`${name}(A)`, (a: bigint) => BigInt.asIntN(bits, a)],
      [`u${name}(A)`, (a: bigint) => BigInt.asUintN(bits, a)],
    ]),
  ),
};

const ROUNDINGS: Record<string, (x: number) => bigint> = {
  'floor(A)': (x) => whole(Math.floor(x)),
  'ceil(A)': (x) => whole(Math.ceil(x)),
  'round(A)': (x) => whole(Math.sign(x) * Math.round(Math.abs(x))),
  'int(A)': (x) => BigInt.asIntN(32, whole(Math.trunc(x))),
  'ulong(A)': (x) => BigInt.asUintN(64, whole(Math.trunc(x))),
};

const FLOAT_PAIRS: Record<string, (a: number, b: bigint | number) => number> = {
  '(A + B)': (a, b) => a + Number(b),
  '(B - A)': (a, b) => Number(b) - a,
  '(A * B)': (a, b) => a * Number(b),
  '(A / B)': (a, b) => a / Number(b),
  '(B % A)': (a, b) => Number(b) % a,
  'min(A, B)': (a, b) => Math.min(a, Number(b)),
  'max(B, A)': (a, b) => Math.max(a, Number(b)),
};

const FLOAT_SINGLES: Record<string, (x: bigint | number) => number> = {
  'double(A)': Number,
  'float(A)': (x) => Math.fround(Number(x)),
  'sqrt(A)': (x) => Math.sqrt(Number(x)),
  '(1 / A)': (x) => 1 / Number(x),
  '(-double(A))': (x) => -Number(x),
};

const COMPARISONS: Record<string, (a: bigint | number, b: bigint | number) => boolean> = {
  '(A == B)': (a, b) => a <= b && a >= b,
  '(A != B)': (a, b) => !(a <= b && a >= b),
  '(A < B)': (a, b) => a < b,
  '(A >= B)': (a, b) => a >= b,
};

/** Where one representation of integers gives way to the next. */
export const edgy = fc.oneof(
  fc.bigInt(-9n, 40n),
  fc
    .tuple(fc.constantFrom(7n, 8n, 16n, 26n, 31n, 32n, 52n, 53n, 63n, 64n), fc.bigInt(-2n, 2n), fc.boolean())
    .map(([bits, nudge, negative]) => ((1n << bits) + nudge) * (negative ? -1n : 1n)),
  fc.bigInt(0n, 2n ** 32n),
);

function applying<R>(
  table: Record<string, (...values: never[]) => R>,
  ...of: fc.Arbitrary<Model<unknown>>[]
) {
  return fc.tuple(fc.constantFrom(...Object.entries(table)), ...of).map(([[form, apply], ...operands]) => {
    // A loop's names are longer than those of any loop inside it.
    const suffix = operands.reduce((total, { text }) => total + text.length, 0);
    const parts = { A: operands[0]?.text, B: operands[1]?.text, K: `k_${suffix}`, X: `x_${suffix}` };
    return {
      text: form.replace(/[ABKX]/g, (letter) => parts[letter]),
      value: (names: Values) => apply(...(operands.map(({ value }) => value(names)) as never[])),
    };
  });
}

/** `ints` and `floats` are the leaves beside literals, as expressions spell them. */
export function models(ints: string[], floats: string[]) {
  const literal = <T>(value: T, text: string) => ({ text: `(${text})`, value: () => value });
  const named = (texts: string[]) =>
    texts.map((text) => fc.constant({ text, value: (names) => names[text] }));
  const intLeaf = fc.oneof(
    edgy.map((value) => literal(value, `${value}`)),
    ...named(ints),
  );
  const floatLeaf = fc.oneof(
    fc.constantFrom(0.5, -2.5, 0.1, 3e9, -1e18, 1e-7).map((value) => literal(value, value.toExponential())),
    ...named(floats),
  );
  const choosing = <T>(bool: fc.Arbitrary<Model<boolean>>, branch: fc.Arbitrary<Model<T>>) =>
    fc.tuple(bool, branch, branch).map(([c, a, b]) => ({
      text: `if(${c.text}, ${a.text}, ${b.text})`,
      value: (names: Values) => (c.value(names) ? a : b).value(names),
    }));
  let int = intLeaf as fc.Arbitrary<Int>;
  let float = floatLeaf as fc.Arbitrary<Float>;
  let bool: fc.Arbitrary<Model<boolean>> = applying(COMPARISONS, int, int);
  for (let depth = 0; depth < 3; depth++) {
    const number = fc.oneof(int, float);
    const joined = fc.tuple(bool, bool, fc.boolean()).map(([a, b, both]) => ({
      text: `(${a.text} ${both ? '&&' : '||'} !${b.text})`,
      value: (names: Values) =>
        both ? a.value(names) && !b.value(names) : a.value(names) || !b.value(names),
    }));
    [int, float, bool] = [
      fc.oneof(
        { arbitrary: applying(INTEGER_PAIRS, int, int), weight: 8 },
        { arbitrary: applying(INTEGER_SINGLES, int), weight: 4 },
        { arbitrary: int, weight: 3 },
        applying(ROUNDINGS, float),
        choosing(bool, int),
      ),
      fc.oneof(applying(FLOAT_PAIRS, float, number), applying(FLOAT_SINGLES, number), choosing(bool, float)),
      fc.oneof(applying(COMPARISONS, number, number), applying(COMPARISONS, int, int), joined),
    ];
  }
  return { bool, any: fc.oneof({ arbitrary: int, weight: 4 }, float, bool) as fc.Arbitrary<Model<unknown>> };
}
