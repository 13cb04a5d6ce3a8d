// What can be read off an expression's tree, without compiling it.

import type { Node } from './parse.js';

export type Binary = Node & { type: 'binary' };

function childrenOf(node: Node): Node[] {
  switch (node.type) {
    case 'literal':
    case 'name':
      return [];
    case 'let':
    case 'apply':
    case 'argument':
      return [node.value];
    case 'member':
      return [node.object];
    case 'index':
      return [node.object, node.index];
    case 'list':
      return node.items;
    case 'call':
      return node.args;
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
  }
}

/** A node and all below it, but for what stands inside a call of one of the functions in `except`. */
function nodesIn(node: Node, except: string[] = [], found: Node[] = []): Node[] {
  if (node.type === 'call' && except.includes(node.name)) return found;
  found.push(node);
  for (const child of childrenOf(node)) nodesIn(child, except, found);
  return found;
}

export function namesIn(node: Node, except: string[] = []): string[] {
  return nodesIn(node, except)
    .filter((each) => each.type === 'name')
    .map(({ name }) => name);
}

/** The names whose present contents an expression may read. */
export function presentNamesIn(node: Node): string[] {
  return namesIn(node, ['old', 'count', 'sizeof', 'width', 'height', 'depth']);
}

/** What a node stands for, where it is a `let` value, a call of the benchmark's function, or its argument. */
export function expanded(node: Node): Node {
  return node.type === 'let' || node.type === 'apply' || node.type === 'argument'
    ? expanded(node.value)
    : node;
}

/** The text of each of the benchmark's functions that an expression calls. */
export function definitionsIn(node: Node): string[] {
  return nodesIn(node)
    .filter((each) => each.type === 'apply')
    .map(({ name, parameters, value }) => `${name}(${parameters}): ${value.source.text}`);
}

/** The buffer or field that a node reads and does nothing with, as `a[k]` and `bodies.mass` do. */
export function plainlyRead(written: Node): string | undefined {
  const node = expanded(written);
  if (node.type === 'name') return node.name;
  if (node.type !== 'index' && node.type !== 'member') return undefined;
  const object = plainlyRead(node.object);
  return object && node.type === 'member' ? `${object}.${node.name}` : object;
}

/** The `==` that a condition asserts: at its top, or under `&&`, `||`, `all`, `any` and the branches of `if`. */
export function equationsIn(written: Node): Binary[] {
  const node = expanded(written);
  if (node.type === 'binary' && ['&&', '||'].includes(node.operator))
    return [node.left, node.right].flatMap(equationsIn);
  if (node.type === 'binary') return node.operator === '==' ? [node] : [];
  if (node.type !== 'call') return [];
  if (node.name === 'if') return node.args.slice(1).flatMap(equationsIn);
  return ['all', 'any'].includes(node.name) ? node.args.slice(2).flatMap(equationsIn) : [];
}

/** Whether a condition says that two elements of one buffer are in order, as `keys[k] <= keys[k + 1]` does. */
export function isOrder(written: Node): boolean {
  const node = expanded(written);
  if (node.type === 'call' && node.name === 'all') return node.args.slice(2).some(isOrder);
  if (node.type !== 'binary' || !['<=', '>='].includes(node.operator)) return false;
  return expanded(node.left).type === 'index' && plainlyRead(node.left) === plainlyRead(node.right);
}

/** Whether a value is the size of a difference, as `abs(a - b) / b` and `sqrt(sum(k, n, (a[k] - b[k]) ** 2))` are. */
export function isDistance(written: Node): boolean {
  const node = expanded(written);
  const subtracts = (outer: Node): boolean =>
    nodesIn(outer).some((each) => each.type === 'binary' && each.operator === '-');
  if (node.type === 'call')
    return ['abs', 'fabs', 'hypot'].includes(node.name)
      ? subtracts(node)
      : ['sqrt', 'sum', 'max'].includes(node.name) && node.args.some(isDistance);
  if (node.type !== 'binary') return false;
  const { operator, left, right } = node;
  if (operator === '**') return right.type === 'literal' && Number(right.value) === 2 && subtracts(left);
  if (operator === '+') return isDistance(left) && isDistance(right);
  return operator === '*' ? isDistance(left) || isDistance(right) : operator === '/' && isDistance(left);
}

/** Whether both sides are written alike, as in the test for a NaN. */
export function isReflexive({ left, right }: Binary): boolean {
  const textOf = ({ source, start, end }: Node): string => source.text.slice(start, end).trim();
  return textOf(left) === textOf(right);
}
