import type jsep from 'jsep';
import { messageOf } from '../../protocol/errors.js';
import type { Expression, Value } from '../../protocol/expression.js';
import { alreadyReported, faultAt, type Span } from '../fault.js';
import { MAX_DEPTH, ParseError, Reader } from './reader.js';

export type Node = Span &
  (
    | { type: 'literal'; value: Value; suffix?: string }
    | { type: 'name'; name: string }
    | { type: 'let'; name: string; value: Node }
    | { type: 'member'; object: Node; name: string }
    | { type: 'index'; object: Node; index: Node }
    | { type: 'list'; items: Node[] }
    | { type: 'call'; name: string; args: Node[] }
    | { type: 'unary'; operator: string; operand: Node }
    | { type: 'binary'; operator: string; left: Node; right: Node }
  );

/** Each use of a check's `let` value brings in its whole tree, so a chain of them could grow without end. */
const MAX_LET_USES = 2000;

function convert(raw: jsep.Expression | null, outer: Span, level: number, uses = { count: 0 }): Node {
  if (!raw) throw faultAt(outer, 'a list has a gap in it');
  if (level > MAX_DEPTH)
    throw faultAt(outer, `the expression nests deeper than ${MAX_DEPTH} levels`, 'split it with `let`');
  const span = {
    source: outer.source,
    start: Number(raw.start ?? outer.start),
    end: Number(raw.end ?? outer.end),
  };
  const inner = (child: jsep.Expression | null): Node => convert(child, span, level + 1, uses);
  const node = raw as jsep.CoreExpression | { type: 'Number'; token: { value: Value; suffix: string } };
  switch (node.type) {
    case 'Number':
      return { ...span, type: 'literal', value: node.token.value, suffix: node.token.suffix };
    case 'Literal':
      if (typeof node.value === 'string' || typeof node.value === 'boolean')
        return { ...span, type: 'literal', value: node.value };
      break;
    case 'Identifier': {
      const { name } = node;
      const own = { ...span, end: raw.end ? span.end : span.start + name.length };
      const source = outer.source.lets?.find(([other]) => other === name)?.[1];
      if (!source) return { ...own, type: 'name', name };
      if (++uses.count > MAX_LET_USES)
        throw faultAt(
          own,
          `the check's \`let\` values use each other more than ${MAX_LET_USES} times`,
          'split the check',
        );
      return { ...own, type: 'let', name, value: convert(read(source), whole(source), level + 1, uses) };
    }
    case 'ArrayExpression':
      return { ...span, type: 'list', items: node.elements.map(inner) };
    case 'UnaryExpression':
      return { ...span, type: 'unary', operator: node.operator, operand: inner(node.argument) };
    case 'BinaryExpression': {
      const [left, right] = [inner(node.left), inner(node.right)];
      const both = raw.end ? span : { ...span, start: left.start, end: right.end };
      return { ...both, type: 'binary', operator: node.operator, left, right };
    }
    case 'CallExpression': {
      const callee = inner(node.callee);
      if (callee.type === 'name' || callee.type === 'let')
        return { ...span, type: 'call', name: callee.name, args: node.arguments.map(inner) };
      throw faultAt(span, 'only a function, by its name, can be called');
    }
    case 'MemberExpression': {
      const object = inner(node.object);
      if (node.optional) break;
      if (node.computed) return { ...span, type: 'index', object, index: inner(node.property) };
      if (object.type !== 'index')
        return { ...span, type: 'member', object, name: String(node.property.name) };
      throw faultAt(
        span,
        'a component has no members',
        "a struct's field stands before the index, as in `a.mass[k]`; of a vector, `a[4 * k + 1]` is the `y` of element k",
      );
    }
  }
  throw faultAt(span, 'this is not one expression', 'a comma stands only between arguments, or in a list');
}

const trees = new WeakMap<Expression, Node>();

function whole(source: Expression): Span {
  return { source, start: 0, end: source.text.length };
}

export function parse(source: Expression): Node {
  const tree = trees.get(source) ?? convert(read(source), whole(source), 0);
  trees.set(source, tree);
  return tree;
}

/** An empty text stands for a field that could not be read. */
function read(source: Expression): jsep.Expression {
  if (source.text === '') throw alreadyReported();
  const parser = new Reader(source.text);
  try {
    return parser.read();
  } catch (error) {
    const slip =
      error instanceof ParseError
        ? error
        : new ParseError(messageOf(error).replace(/ at character \d+$/, ''), parser.index);
    const start = Math.min(slip.index, Math.max(0, source.text.length - 1));
    throw faultAt({ source, start, end: start + 1 }, slip.message, slip.hint);
  }
}
