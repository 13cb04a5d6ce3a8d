// From a syntax tree to a typed term.

import { SuiteError } from '../../protocol/diagnostic.js';
import { parseType } from '../../protocol/element.js';
import { faultAt, suggest, textOf } from '../fault.js';
import { component } from '../operations/components.js';
import { fieldOf } from '../operations/derived.js';
import { deviceFact } from '../operations/device.js';
import { call } from '../operations/functions.js';
import { isComponents } from '../operations/logic.js';
import { binary, unary } from '../operations/operators.js';
import type { Operand, Scope } from '../scope.js';
import { CONSTANTS } from '../syntax/names.js';
import type { Node } from '../syntax/parse.js';
import { expanded } from '../syntax/tree.js';
import { type Context, integerOf, KIND_NAMES, mismatch, numberOf } from './context.js';
import { Lets } from './lets.js';
import { constant } from './term.js';

const RESERVED_HINTS = new Map([
  ['i', '`i` is known only in fills and checks'],
  ['time', '`time` is known only in `metrics`'],
  ['null', '`null` is a whole argument: to pass it in some cases only, write two steps with `when`'],
  ['turns', '`turns` is known only in rates and metrics, where `run` has a loop with `until`'],
  ['device', 'name one of its facts, such as `device.maxAlloc`'],
]);

const FUNCTION_HINT =
  "a function sees only its parameters and the benchmark's names, so pass it as an argument";

/** A loop compiles its body more than once, so nested loops multiply the work. This limit keeps it short. */
const MAX_NODES = 50_000;

export function contextFor(scope: Scope): Context {
  return { scope, reads: [], lets: new Lets(scope), budget: { spent: 0 }, compile };
}

export function compile(node: Node, context: Context): Operand {
  if (++context.budget.spent > MAX_NODES)
    throw faultAt(node, 'the expression is too large, or nests too many loops', 'split it up');
  switch (node.type) {
    case 'literal':
      if (node.suffix && context.scope.lookup(node.suffix)) {
        const digits = textOf(node).slice(0, -node.suffix.length);
        throw faultAt(
          node,
          `\`${textOf(node)}\` is ambiguous, since \`${node.suffix}\` is also a name here`,
          `write \`${digits} * ${node.suffix}\`, or ${node.value}`,
        );
      }
      return constant(node.value);
    case 'name':
      return resolve(node, context);
    case 'let':
      return context.lets.use(node, context);
    case 'apply': {
      const args = node.given.args.map((each) => compile(each, context));
      return compile(node.value, { ...context, scope: context.scope.outermost(), args });
    }
    case 'argument':
      return context.args?.[node.place] as Operand;
    case 'member': {
      if (node.object.type === 'name' && node.object.name === 'device') return deviceFact(node, context);
      const object = compile(node.object, context);
      if (object.kind === 'buffer') return fieldOf(object, node.name, node);
      throw faultAt(
        node,
        `only \`device\` and buffers of structs have members, and \`${textOf(node.object)}\` has none`,
      );
    }
    case 'list':
      if (node.items.length === 0) throw faultAt(node, 'the list is empty');
      return { kind: 'list', items: node.items.map((item) => numberOf(item, context)) };
    case 'index': {
      const object = compile(node.object, context);
      if (!isComponents(object)) return mismatch(node.object, object, KIND_NAMES.buffer);
      const index = node.index.type === 'let' ? node.index : expanded(node.index);
      const byI = index.type === 'name' && index.name === 'i';
      return component(object, integerOf(node.index, context), node, context, byI);
    }
    case 'call': {
      const result = call(node, context);
      return ('cost' in result && !context.looping && context.reuse?.(result, node, context)) || result;
    }
    case 'unary':
      return unary(node, context);
    case 'binary':
      return binary(node, context);
  }
}

function resolve(node: Node & { type: 'name' }, { scope, args }: Context): Operand {
  const { name } = node;
  const binding = scope.lookup(name);
  if (binding?.kind === 'unusable') throw new SuiteError(binding.faults ?? []);
  if (binding) return binding;
  const value =
    parseType(name) || scope.environment.structs?.names.includes(name) ? name : CONSTANTS.get(name);
  if (value !== undefined) return constant(value);
  throw faultAt(node, `\`${name}\` is not defined here`, undefinedHint(name, scope, args !== undefined));
}

function undefinedHint(name: string, scope: Scope, inFunction: boolean): string {
  const explained = (): string | undefined => scope.environment.explain?.(name);
  if (inFunction && !explained()) return suggest(name, scope.names()) ?? FUNCTION_HINT;
  return (
    RESERVED_HINTS.get(name) ??
    explained() ??
    suggest(name, scope.names()) ??
    `a word is quoted, as in "x == '${name}'"`
  );
}
