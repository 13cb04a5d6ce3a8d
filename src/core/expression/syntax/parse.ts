import type jsep from 'jsep';
import { messageOf } from '../../protocol/errors.js';
import type { Definition, Expression, Value } from '../../protocol/expression.js';
import { alreadyReported, faultAt, type Span } from '../fault.js';
import { MAX_DEPTH, ParseError, Reader } from './reader.js';

export type Node = Span &
  (
    | { type: 'literal'; value: Value; suffix?: string }
    | { type: 'name'; name: string }
    | { type: 'let'; name: string; value: Node }
    /** A call of one of the benchmark's functions. `value` is its body, in which each parameter is an `argument`. */
    | { type: 'apply'; name: string; value: Node; parameters: string[]; given: { args: Node[] } }
    | { type: 'argument'; place: number; value: Node }
    | { type: 'member'; object: Node; name: string }
    | { type: 'index'; object: Node; index: Node }
    | { type: 'list'; items: Node[] }
    | { type: 'call'; name: string; args: Node[] }
    | { type: 'unary'; operator: string; operand: Node }
    | { type: 'binary'; operator: string; left: Node; right: Node }
  );

/** Each use of a check's `let` value, a function or an argument brings in its whole tree, so a chain of them could grow without end. */
const MAX_USES = 2000;

interface Expansion {
  uses: { count: number };
  /** In a function's body: its parameters, and for each a way to the tree of its argument. */
  parameters?: string[];
  args?: ((level: number) => Node)[];
}

function countUse({ uses }: Expansion, at: Span): void {
  if (++uses.count > MAX_USES)
    throw faultAt(
      at,
      `\`let\` values and functions use each other more than ${MAX_USES} times here`,
      'split the expression',
    );
}

function application(
  name: string,
  { parameters, body }: Definition,
  raws: jsep.Expression[],
  span: Span,
  level: number,
  expansion: Expansion,
): Node {
  if (raws.length !== parameters.length)
    throw faultAt(
      span,
      `\`${name}\` takes ${parameters.length} argument${parameters.length === 1 ? '' : 's'}, but is given ${raws.length}`,
      `it is defined as \`${name}(${parameters.join(', ')})\``,
    );
  countUse(expansion, span);
  const args = raws.map((raw) => (depth: number) => convert(raw, span, depth, expansion));
  const value = convert(read(body), whole(body), level + 1, { uses: expansion.uses, parameters, args });
  return {
    ...span,
    type: 'apply',
    name,
    value,
    parameters,
    given: { args: args.map((each) => each(level + 1)) },
  };
}

function convert(raw: jsep.Expression | null, outer: Span, level: number, expansion: Expansion): Node {
  if (!raw) throw faultAt(outer, 'a list has a gap in it');
  if (level > MAX_DEPTH)
    throw faultAt(outer, `the expression nests deeper than ${MAX_DEPTH} levels`, 'split it with `let`');
  const span = {
    source: outer.source,
    start: Number(raw.start ?? outer.start),
    end: Number(raw.end ?? outer.end),
  };
  const inner = (child: jsep.Expression | null): Node => convert(child, span, level + 1, expansion);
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
      const place = expansion.parameters?.indexOf(name) ?? -1;
      const [argument, source] = [
        expansion.args?.[place],
        outer.source.lets?.find(([other]) => other === name)?.[1],
      ];
      if (argument || source) countUse(expansion, own);
      if (argument) return { ...own, type: 'argument', place, value: argument(level + 1) };
      if (!source) return { ...own, type: 'name', name };
      return { ...own, type: 'let', name, value: convert(read(source), whole(source), level + 1, expansion) };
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
      if (node.callee.type !== 'Identifier')
        throw faultAt(span, 'only a function, by its name, can be called');
      const name = String(node.callee.name);
      const definition = outer.source.functions?.find(([other]) => other === name)?.[1];
      if (definition) return application(name, definition, node.arguments, span, level, expansion);
      return { ...span, type: 'call', name, args: node.arguments.map(inner) };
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
  const tree = trees.get(source) ?? convert(read(source), whole(source), 0, { uses: { count: 0 } });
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
