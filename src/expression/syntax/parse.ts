import jsep from 'jsep';
import { messageOf } from '../../protocol/errors.js';
import type { Expression, Value } from '../../protocol/expression.js';
import { alreadyReported, faultAt, type Span } from '../fault.js';
import { scanNumber } from './number.js';

export type Node = Span &
  (
    | { type: 'literal'; value: Value; suffix?: string }
    | { type: 'name'; name: string }
    | { type: 'member'; object: string; name: string }
    | { type: 'index'; object: Node; index: Node }
    | { type: 'list'; items: Node[] }
    | { type: 'call'; name: string; args: Node[] }
    | { type: 'unary'; operator: string; operand: Node }
    | { type: 'binary'; operator: string; left: Node; right: Node }
  );

/** Limits the recursion of every pass over an expression. It is far deeper than what people write. */
const MAX_DEPTH = 256;

/** From loosest to tightest. `**` and the unary operators are read with their operands, in `readToken`. */
const PRECEDENCE = [
  ['||'],
  ['&&'],
  ['==', '!=', '<', '<=', '>', '>='],
  ['|'],
  ['&'],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
];

const STRAY_HINTS: Record<string, string> = {
  '^': 'write `a ** b` for a power, or `xor(a, b)`',
  '?': 'there is no `?:`; write `if(c, a, b)`',
  ':': 'there is no `?:`; write `if(c, a, b)`',
  '=': 'write `==` to compare',
  $: 'an expression takes a name as it is, without `$`',
};

class ParseError extends Error {
  readonly index: number;
  readonly hint: string | undefined;

  constructor(message: string, index: number, hint?: string) {
    super(message);
    this.index = index;
    this.hint = hint;
  }
}

function stray({ expr, index, char }: jsep.HookScope): ParseError {
  if (char === '') return new ParseError('the expression ends too early', Math.max(0, index - 1));
  if (char === ',' && /\d,\d/.test(expr.slice(index - 1, index + 2))) {
    return new ParseError(
      'a number has a comma in it',
      index,
      'write a decimal point, not a decimal comma, and no thousands separators',
    );
  }
  const word = /^[\p{L}\w]+/u.exec(expr.slice(index))?.[0];
  return new ParseError(
    `unexpected \`${word ?? char}\``,
    index,
    word ? 'an operator or a comma is missing' : STRAY_HINTS[char],
  );
}

function readNumber(parser: jsep.HookScope): jsep.Expression | undefined {
  const token = scanNumber(parser.expr.slice(parser.index));
  if (!token) return undefined;
  const rest = /^[\p{L}\w.]+/u.exec(parser.expr.slice(parser.index + token.length))?.[0];
  if (rest) {
    const written = parser.expr.slice(parser.index, parser.index + token.length) + rest;
    throw new ParseError(
      `\`${written}\` is not a number`,
      parser.index,
      'the suffixes are k, M, G, Ki, Mi and Gi; a product needs its `*`',
    );
  }
  parser.index += token.length;
  return { type: 'Number', token };
}

let depth = 0;
let delegating = false;

/** Adds to jsep's tokens their positions, exact numbers, and a `**` that binds tighter than a sign. */
function readToken(parser: jsep.HookScope): jsep.Expression {
  parser.gobbleSpaces();
  const start = parser.index;
  if (++depth > MAX_DEPTH)
    throw new ParseError(`the expression nests deeper than ${MAX_DEPTH} levels`, start);
  let node: jsep.Expression | undefined;
  if (/^[-!~]$/.test(parser.char)) {
    const operator = parser.char;
    parser.index++;
    node = { type: 'UnaryExpression', operator, argument: readToken(parser) };
  } else if (parser.char !== '$') {
    node = readNumber(parser);
    delegating = !node;
    node ??= parser.gobbleToken();
  }
  if (!node) throw stray(parser);
  Object.assign(node, { start, end: parser.index });
  parser.gobbleSpaces();
  if (parser.expr.startsWith('**', parser.index)) {
    parser.index += 2;
    node = { type: 'BinaryExpression', operator: '**', left: node, right: readToken(parser) };
  }
  depth--;
  return node;
}

jsep.removeAllBinaryOps();
jsep.removeAllUnaryOps();
jsep.removeLiteral('null');
for (const [level, operators] of PRECEDENCE.entries()) {
  for (const operator of operators) jsep.addBinaryOp(operator, level + 1);
}
jsep.hooks.add('gobble-token', function (env) {
  if (delegating) delegating = false;
  // jsep looks for one more token at the end of a group.
  else if (this.char !== ')') env.node = readToken(this);
});
// jsep would take `a b` as two expressions.
jsep.hooks.add('after-expression', function () {
  if (!',)]'.includes(this.char)) throw stray(this);
});

function convert(raw: jsep.Expression | null, outer: Span, level: number): Node {
  if (!raw) throw faultAt(outer, 'a list has a gap in it');
  if (level > MAX_DEPTH)
    throw faultAt(outer, `the expression nests deeper than ${MAX_DEPTH} levels`, 'split it with `let`');
  const span = {
    source: outer.source,
    start: Number(raw.start ?? outer.start),
    end: Number(raw.end ?? outer.end),
  };
  const inner = (child: jsep.Expression | null): Node => convert(child, span, level + 1);
  const node = raw as jsep.CoreExpression | { type: 'Number'; token: { value: Value; suffix: string } };
  switch (node.type) {
    case 'Number':
      return { ...span, type: 'literal', value: node.token.value, suffix: node.token.suffix };
    case 'Literal':
      if (typeof node.value === 'string' || typeof node.value === 'boolean')
        return { ...span, type: 'literal', value: node.value };
      break;
    case 'ThisExpression':
      return { ...span, type: 'name', name: 'this' };
    case 'Identifier':
      return {
        ...span,
        end: raw.end ? span.end : span.start + node.name.length,
        type: 'name',
        name: node.name,
      };
    case 'ArrayExpression':
      return { ...span, type: 'list', items: node.elements.map(inner) };
    case 'UnaryExpression':
      return { ...span, type: 'unary', operator: node.operator, operand: inner(node.argument) };
    case 'BinaryExpression': {
      const [left, right] = [inner(node.left), inner(node.right)];
      const whole = raw.end ? span : { ...span, start: left.start, end: right.end };
      return { ...whole, type: 'binary', operator: node.operator, left, right };
    }
    case 'CallExpression': {
      const callee = inner(node.callee);
      if (callee.type === 'name')
        return { ...span, type: 'call', name: callee.name, args: node.arguments.map(inner) };
      throw faultAt(span, 'only a function, by its name, can be called');
    }
    case 'MemberExpression': {
      const object = inner(node.object);
      if (node.optional) break;
      if (node.computed) return { ...span, type: 'index', object, index: inner(node.property) };
      if (object.type === 'name')
        return { ...span, type: 'member', object: object.name, name: String(node.property.name) };
      throw faultAt(
        span,
        'only `device` has members',
        'an index counts components: `a[4 * k + 1]` is the `y` of element k',
      );
    }
  }
  throw faultAt(span, 'this is not one expression', 'a comma stands only between arguments, or in a list');
}

const trees = new WeakMap<Expression, Node>();

/** An empty text stands for a field that could not be read. */
export function parse(source: Expression): Node {
  if (source.text === '') throw alreadyReported();
  const tree = trees.get(source) ?? convert(read(source), { source, start: 0, end: source.text.length }, 0);
  trees.set(source, tree);
  return tree;
}

function read(source: Expression): jsep.Expression {
  // Use the `Jsep` class, which can read exactly one expression. The `jsep` function also accepts `a, b`.
  const { Jsep } = jsep as unknown as { Jsep: new (text: string) => jsep.HookScope };
  const parser = new Jsep(source.text);
  depth = 0;
  delegating = false;
  try {
    const node = parser.gobbleExpression();
    if (!node || parser.index < source.text.length) throw stray(parser);
    return node;
  } catch (error) {
    const slip =
      error instanceof ParseError
        ? error
        : new ParseError(messageOf(error).replace(/ at character \d+$/, ''), parser.index);
    const start = Math.min(slip.index, Math.max(0, source.text.length - 1));
    throw faultAt({ source, start, end: start + 1 }, slip.message, slip.hint);
  }
}
