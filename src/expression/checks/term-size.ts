// How large the terms of an expression are. A result that cancels to nearly zero keeps the rounding errors
// of its terms, so their size, and not the result's, says how wrong a right kernel can be.

import type { Node } from '../syntax/parse.js';

/** An expression for the square of the size. The terms of a sum add as independent errors do. */
export function squaredSize(node: Node, depth = 0): Node {
  const { source, start, end } = node;
  const at = { source, start, end };
  const call = (name: string, ...args: Node[]): Node => ({ ...at, type: 'call', name, args });
  const binary = (left: Node, operator: string, right: Node): Node => ({
    ...at,
    type: 'binary',
    operator,
    left,
    right,
  });
  const number = (value: number | bigint): Node => ({ ...at, type: 'literal', value });
  const square = (value: Node): Node => binary(call('double', value), '**', number(2n));
  const size = (inner: Node): Node => squaredSize(inner, depth + 1);
  const product = (a: Node, b: Node): Node =>
    call('max', binary(size(a), '*', square(b)), binary(square(a), '*', size(b)));

  if (node.type === 'let') return size(node.value);
  if (node.type === 'unary' && node.operator === '-') return size(node.operand);
  if (node.type === 'binary') {
    const { left, operator, right } = node;
    if (operator === '+' || operator === '-') return binary(size(left), '+', size(right));
    if (operator === '*') return product(left, right);
    if (operator === '/') return binary(size(left), '/', square(right));
    if (operator === '**' && right.type === 'literal' && right.value === 2n)
      return binary(size(left), '*', square(left));
  }
  const [a, b, c] = node.type === 'call' ? node.args : [];
  if (node.type !== 'call' || !a) return square(node);
  switch (node.name) {
    case 'abs':
    case 'fabs':
    case 'half':
    case 'bfloat16':
    case 'float':
    case 'double':
      return size(a);
    case 'if':
      return call('if', a, size(b as Node), size(c as Node));
    case 'fma':
      return binary(product(a, b as Node), '+', size(c as Node));
    case 'sum': {
      if (b && c) return call('sum', a, b, size(c));
      const index: Node = { ...at, type: 'name', name: `_term_size_${depth}` };
      return call('sum', index, call('count', a), square({ ...at, type: 'index', object: a, index }));
    }
    // A rectifier passes on the size of what it cuts off. Any other bound may be a sentinel, and does not count.
    case 'max':
    case 'min':
    case 'fmax':
    case 'fmin':
      if (b?.type === 'literal' && !b.value && !c) return size(a);
      return a.type === 'literal' && !a.value && b && !c ? size(b) : square(node);
    // Near a zero of these, the result has the error of the argument.
    case 'sin':
    case 'cos':
    case 'sinpi':
    case 'cospi':
    case 'erf':
    case 'tanh':
      return call('max', square(node), call('min', number(1), size(a)));
    default:
      return square(node);
  }
}
