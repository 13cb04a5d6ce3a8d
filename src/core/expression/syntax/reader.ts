// The grammar of expressions, as a subclass of jsep's parser. jsep's own tables and hooks are global, and a
// host program may share them, so nothing here reads or changes them.

import jsep from 'jsep';
import { scanNumber } from './number.js';

/** Limits the recursion of every pass over an expression. It is far deeper than what people write. */
export const MAX_DEPTH = 256;

/** From loosest to tightest. `**` and the unary operators are read with their operands, in `#token`. */
const PRECEDENCE = new Map(
  [
    ['||'],
    ['&&'],
    ['==', '!=', '<', '<=', '>', '>='],
    ['|'],
    ['&'],
    ['<<', '>>'],
    ['+', '-'],
    ['*', '/', '%'],
  ].flatMap((operators, level) => operators.map((operator) => [operator, level] as const)),
);

const NAME = /^[\p{L}_$][\p{L}\p{M}\p{N}_$]*/u;

const STRAY_HINTS: Record<string, string> = {
  '^': 'write `a ** b` for a power, or `xor(a, b)`',
  '?': 'there is no `?:`; write `if(c, a, b)`',
  ':': 'there is no `?:`; write `if(c, a, b)`',
  '=': 'write `==` to compare',
  $: 'an expression takes a name as it is, without `$`',
};

/** A no-break space or a typographic minus looks right, so its code is given. */
function strayHint(rest: string): string | undefined {
  const code = rest.codePointAt(0) ?? 0;
  if (code < 128) return STRAY_HINTS[rest.charAt(0)];
  const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
  return `this is ${name}, as in text pasted from a web page: retype it`;
}

export class ParseError extends Error {
  readonly index: number;
  readonly hint: string | undefined;

  constructor(message: string, index: number, hint?: string) {
    super(message);
    this.index = index;
    this.hint = hint;
  }
}

/** The members of jsep's parser that are used here. Its typings leave the class out. */
interface Parser {
  index: number;
  readonly expr: string;
  readonly char: string;
  gobbleSpaces(): void;
  gobbleStringLiteral(): jsep.Expression;
  gobbleArray(): jsep.Expression;
  gobbleGroup(): jsep.Expression | false;
  gobbleTokenProperty(node: jsep.Expression): jsep.Expression;
}

const { Jsep } = jsep as unknown as { Jsep: new (text: string) => Parser };

export class Reader extends Jsep {
  #depth = 0;

  /** Reads the whole text as one expression. */
  read(): jsep.Expression {
    const node = this.gobbleExpression();
    if (!node || this.index < this.expr.length) throw this.#stray();
    return node;
  }

  /** jsep calls this to run the global hooks. */
  runHook(): void {}

  gobbleExpression(): jsep.Expression | undefined {
    this.gobbleSpaces();
    // jsep looks for one more expression at the end of a group.
    if (this.char === ')') return undefined;
    const node = this.#binary(0);
    // jsep would take `a b` as two expressions.
    if (!',)]'.includes(this.char)) throw this.#stray();
    return node;
  }

  gobbleIdentifier(): jsep.Identifier {
    const [name] = NAME.exec(this.expr.slice(this.index)) ?? [];
    if (!name) throw this.#stray();
    this.index += name.length;
    return { type: 'Identifier', name };
  }

  /** Reads operands joined by operators of at least this precedence. */
  #binary(loosest: number): jsep.Expression {
    let left = this.#token();
    for (;;) {
      const pair = this.expr.slice(this.index, this.index + 2);
      const operator = PRECEDENCE.has(pair) ? pair : this.char;
      const level = PRECEDENCE.get(operator) ?? -1;
      if (level < loosest) return left;
      this.index += operator.length;
      left = { type: 'BinaryExpression', operator, left, right: this.#binary(level + 1) };
    }
  }

  /** An operand with its position, and with any `**`, which binds tighter than a sign. */
  #token(): jsep.Expression {
    this.gobbleSpaces();
    const start = this.index;
    if (++this.#depth > MAX_DEPTH)
      throw new ParseError(`the expression nests deeper than ${MAX_DEPTH} levels`, start);
    let node = this.#unary() ?? this.#number() ?? this.gobbleTokenProperty(this.#primary());
    Object.assign(node, { start, end: this.index });
    this.gobbleSpaces();
    if (this.expr.startsWith('**', this.index)) {
      this.index += 2;
      node = { type: 'BinaryExpression', operator: '**', left: node, right: this.#token() };
    }
    this.#depth--;
    return node;
  }

  #unary(): jsep.Expression | undefined {
    const operator = this.char;
    if (!/^[-!~]$/.test(operator)) return undefined;
    this.index++;
    return { type: 'UnaryExpression', operator, argument: this.#token() };
  }

  #number(): jsep.Expression | undefined {
    const token = scanNumber(this.expr.slice(this.index));
    if (!token) return undefined;
    const rest = /^[\p{L}\w.]+/u.exec(this.expr.slice(this.index + token.length))?.[0];
    if (rest) {
      const written = this.expr.slice(this.index, this.index + token.length) + rest;
      throw new ParseError(
        `\`${written}\` is not a number`,
        this.index,
        'the suffixes are k, M, G, Ki, Mi and Gi; a product needs its `*`',
      );
    }
    this.index += token.length;
    return { type: 'Number', token };
  }

  #primary(): jsep.Expression {
    if (this.char === '"' || this.char === "'") return this.gobbleStringLiteral();
    if (this.char === '[') return this.gobbleArray();
    if (this.char === '(' || this.char === '$') {
      const group = this.char === '(' && this.gobbleGroup();
      if (!group) throw this.#stray();
      return group;
    }
    const node = this.gobbleIdentifier();
    return /^(true|false)$/.test(node.name) ? { type: 'Literal', value: node.name === 'true' } : node;
  }

  #stray(): ParseError {
    const { expr, index, char } = this;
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
      word ? 'an operator or a comma is missing' : strayHint(expr.slice(index)),
    );
  }
}
