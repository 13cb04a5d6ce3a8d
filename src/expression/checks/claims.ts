// The comparisons that a check asserts, as opposed to those that only choose what it computes.

import { textOf } from '../fault.js';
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

function behindLets(node: Node): Node {
  return node.type === 'let' ? behindLets(node.value) : node;
}

function asBinary(node: Node, ...operators: string[]): Comparison | undefined {
  const value = behindLets(node);
  return value.type === 'binary' && operators.includes(value.operator) ? value : undefined;
}

/** The operands of which a node takes the size and drops the sign. */
function unsignedIn(node: Node): Node[] {
  const isTwo = (power?: Node): boolean => power?.type === 'literal' && Number(power.value) === 2;
  if (node.type === 'binary') {
    const { operator, left, right } = node;
    const squared = operator === '**' ? isTwo(right) : operator === '*' && textOf(left) === textOf(right);
    return squared ? [left] : [];
  }
  if (node.type !== 'call') return [];
  if (node.name === 'pow') return isTwo(node.args[1]) ? node.args.slice(0, 1) : [];
  return ['abs', 'fabs', 'hypot'].includes(node.name) ? node.args : [];
}

/** The two sides of `a - b`, of `(a - b) / c` and of `a / b - 1`. */
function deviationOf(node: Node): Comparison[] {
  const difference = asBinary(asBinary(node, '/')?.left ?? node, '-');
  if (!difference) return [];
  return [(difference.right.type === 'literal' && asBinary(difference.left, '/')) || difference];
}

/** The pairs whose deviations a quantity gathers, as in `sum(k, n, (a[k] - b[k]) ** 2)` or `sum(k, n, if(a[k] == b[k], 0, 1))`. */
function errorsIn(node: Node): Comparison[] {
  const deviations = unsignedIn(node).flatMap(deviationOf);
  if (deviations.length > 0 || node.type === 'index') return deviations;
  if (node.type !== 'binary') return childrenOf(node).flatMap(errorsIn);
  const { operator, left, right } = node;
  if (['==', '!='].includes(operator)) return isIndexed(left) && isIndexed(right) ? [node] : [];
  return (operator === '/' ? [left] : [left, right]).flatMap(errorsIn);
}

function isIndexed(node: Node): boolean {
  return node.type === 'index' || childrenOf(node).some(isIndexed);
}

/** The pairs of sides that a condition holds equal: by `==`, or by a bound on their errors, as `abs(a - b) < 0.1`. */
export function equationsOf(node: Node): Comparison[] {
  return assertedIn(node).flatMap((comparison) => {
    const { operator, left, right } = comparison;
    if (['<', '<='].includes(operator)) return errorsIn(left);
    if (['>', '>='].includes(operator)) return errorsIn(right);
    if (operator !== '==') return [];
    const errors = ['literal', 'name'].includes(right.type) ? errorsIn(left) : [];
    return errors.length > 0 ? errors : comparison;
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

const NOT_OF_PRESENT_CONTENTS = ['old', 'count', 'sizeof', 'width', 'height', 'depth'];

/** The names whose present contents an expression may read. */
export function presentNamesIn(node: Node): string[] {
  return namesIn(node, NOT_OF_PRESENT_CONTENTS);
}

/** The same, with a struct's fields apart, as `bodies.mass`. */
export function presentPathsIn(node: Node): string[] {
  if (node.type === 'name') return [node.name];
  if (node.type === 'call' && NOT_OF_PRESENT_CONTENTS.includes(node.name)) return [];
  const paths = childrenOf(node).flatMap(presentPathsIn);
  return node.type === 'member' && paths.length === 1 ? [`${paths[0]}.${node.name}`] : paths;
}
