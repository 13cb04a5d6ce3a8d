import { NAME } from '../../core/expression/syntax/names.js';
import type { Functions } from '../../core/protocol/expression.js';
import type { Faults } from './faults.js';
import { Fields } from './fields.js';
import { entriesOf, type Tree } from './yaml/tree.js';

const HEAD = /^([^()]*)\(([^()]*)\)$/;

/** Each function may call those before it. A later one of the same name replaces an inherited one. */
export function readFunctions(node: Tree | undefined, faults: Faults): Functions {
  const functions: Functions = new Map();
  for (const { name: head, key, value } of entriesOf(node)) {
    const [, before = '', list = ''] = HEAD.exec(head) ?? [];
    const [name, parameters] = [before.trim(), list.trim() ? list.split(',').map((each) => each.trim()) : []];
    const twice = parameters.find((each, place) => parameters.indexOf(each) < place);
    if (![name, ...parameters].every((each) => NAME.test(each)))
      faults.add(key, `\`${head}\` is not a function's name with its parameters`, 'write `weight(r, k): …`');
    else if (twice) faults.add(key, `\`${name}\` has two parameters named \`${twice}\``);
    functions.set(name, { parameters, body: new Fields(faults, functions).expression(value) });
  }
  return functions;
}
