import { faultAt, type Span, textOf } from '../fault.js';
import { toInteger } from '../operations/floats.js';
import type { BufferValue, Operand, Scope } from '../scope.js';
import type { Node } from '../syntax/parse.js';
import type { Binary } from '../syntax/tree.js';
import type { Code } from './code.js';
import type { Source, Term } from './term.js';

/** The hooks through which a check records its comparisons. Its generated code declares a flag `nan`. */
export interface Watcher {
  /** Emits an `==` between numbers. It is false if either is NaN. */
  equal(code: Code, actual: Term, expected: Term, node: Binary): string;
  /** Emits code that records the operands of any other comparison, so that a failure can show them. */
  note(code: Code, left: string, right: string, node: Binary): void;
}

/** The state of one expression's compilation. */
export interface Context {
  scope: Scope;
  /** Set in a check. */
  watcher?: Watcher;
  /** Set in a check. It may stand in for the term of a call that is in no loop, so that it is not worked out again. */
  reuse?(term: Term, node: Node, context: Context): Term;
  /** Set inside a loop of the expression's own. */
  looping?: boolean;
  /** In the body of one of the benchmark's functions. */
  args?: Operand[];
  /** Whether loop bodies are also compiled at their first and last index, to find errors before anything runs. */
  probing?: boolean;
  /** Collects the reads of buffers. `byI` says that plain `i` is the index. */
  reads: { buffer: BufferValue; index: Term; byI: boolean; looping?: boolean; source?: Source }[];
  /** Compiles a use of one of a check's `let` values. */
  lets: { use(node: Node & { type: 'let' }, context: Context): Operand };
  /** Counts the nodes compiled. */
  budget: { spent: number };
  compile(node: Node, context: Context): Operand;
}

export const KIND_NAMES: Record<Operand['kind'], string> = {
  int: 'a number',
  float: 'a number',
  bool: 'true or false',
  word: 'a word',
  buffer: 'a buffer',
  list: 'a list',
};

export function isNumber(operand: Operand): operand is Term & { kind: 'int' | 'float' } {
  return operand.kind === 'int' || operand.kind === 'float';
}

export function mismatch(at: Span, operand: Operand, wanted: string): never {
  let hint: string | undefined;
  if (operand.kind === 'bool')
    hint = 'a comparison is not a number: write `0 <= x && x < n`, or `if(c, 1, 0)`';
  if (operand.kind === 'buffer')
    hint = `\`${textOf(at)}[i]\` is one component, and \`count(${textOf(at)})\` their number`;
  if (isNumber(operand) && wanted === KIND_NAMES.bool) hint = `compare it, as in \`${textOf(at)} != 0\``;
  throw faultAt(at, `\`${textOf(at)}\` is ${KIND_NAMES[operand.kind]}, but ${wanted} is needed here`, hint);
}

export function numberOf(node: Node, context: Context): Term {
  const operand = context.compile(node, context);
  return isNumber(operand) ? operand : mismatch(node, operand, KIND_NAMES.int);
}

export function integerOf(node: Node, context: Context): Term {
  return toInteger(numberOf(node, context), node, context.watcher !== undefined);
}

export function conditionOf(node: Node, context: Context): Term {
  const operand = context.compile(node, context);
  return operand.kind === 'bool' ? operand : mismatch(node, operand, KIND_NAMES.bool);
}

export function bufferOf(node: Node, context: Context): BufferValue {
  const operand = context.compile(node, context);
  return operand.kind === 'buffer' ? operand : mismatch(node, operand, KIND_NAMES.buffer);
}
