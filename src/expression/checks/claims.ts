// The comparisons that a check asserts, as opposed to those that only choose what it computes.

import type { Node } from '../syntax/parse.js';

export type Comparison = Node & { type: 'binary' };

/** The comparisons that stand at the top of a condition, or under `&&`, `||`, `all`, `any` and the branches of `if`. */
function assertedIn(node: Node): Comparison[] {
  if (node.type === 'let') return assertedIn(node.value);
  if (node.type === 'binary')
    return ['&&', '||'].includes(node.operator) ? [node.left, node.right].flatMap(assertedIn) : [node];
  if (node.type !== 'call') return [];
  if (node.name === 'if') return node.args.slice(1).flatMap(assertedIn);
  return ['all', 'any'].includes(node.name) ? node.args.slice(2).flatMap(assertedIn) : [];
}

export function claimsOf(node: Node): Comparison[] {
  return assertedIn(node).filter(({ operator }) => operator === '==');
}

/** The pairs of sides that a condition holds equal: by `==`, or by a bound on their difference, as `abs(a - b) < 0.1`. */
export function equationsOf(node: Node): Comparison[] {
  return assertedIn(node).flatMap((comparison) => {
    const { operator, left } = comparison;
    if (operator === '==') return comparison;
    const bounded = ['<', '<='].includes(operator) && left.type === 'call' && /^f?abs$/.test(left.name);
    const [difference] = bounded ? left.args : [];
    return difference?.type === 'binary' && difference.operator === '-' ? difference : [];
  });
}

function childrenOf(node: Node): Node[] {
  return (Object.values(node).flat() as unknown[]).filter(
    (child): child is Node => typeof child === 'object' && child !== null && 'type' in child,
  );
}

/** Every name in an expression, but for those inside a call of one of the functions in `except`. */
export function namesIn(node: Node, except: string[] = []): string[] {
  if (node.type === 'name') return [node.name];
  if (node.type === 'call' && except.includes(node.name)) return [];
  return childrenOf(node).flatMap((child) => namesIn(child, except));
}

/** The names whose present contents an expression may read. */
export function presentNamesIn(node: Node): string[] {
  return namesIn(node, ['old', 'count', 'sizeof', 'width', 'height', 'depth']);
}
