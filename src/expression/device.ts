// What expressions can ask about the device.

import type { DeviceFacts } from '../protocol/device.js';
import type { Context } from './context.js';
import { faultAt, suggest } from './fault.js';
import type { Node } from './parse.js';
import { computed, constant, emit, folded, inherit, NEEDS, type Term, unknown } from './term.js';

const WORDS = ['name', 'vendor', 'type', 'version'] as const satisfies (keyof DeviceFacts)[];
const NUMBERS = [
  'computeUnits',
  'maxWorkGroupSize',
  'maxAlloc',
  'globalMemory',
  'localMemory',
  'cacheSize',
] as const satisfies (keyof DeviceFacts)[];

export function member(node: Node & { type: 'member' }, { scope }: Context): Term {
  if (node.object !== 'device')
    throw faultAt(node, `only \`device\` has members, and \`${node.object}\` has none`);
  const { device } = scope.surroundings;
  const word = WORDS.find((name) => name === node.name);
  if (word) return device ? constant(device[word]) : unknown('word', NEEDS.device);
  const number = NUMBERS.find((name) => name === node.name);
  if (number) return device ? constant(BigInt(device[number])) : unknown('int', NEEDS.device);
  const known = [...WORDS, ...NUMBERS];
  throw faultAt(
    node,
    `\`device\` has no \`${node.name}\``,
    suggest(node.name, known) ?? `it has ${known.join(', ')}`,
  );
}

export function hasExtension(name: Term, { scope }: Context): Term {
  const { device } = scope.surroundings;
  if (!device) return unknown('bool', NEEDS.device | name.needs);
  const exact = (word: string): boolean => device.extensions.includes(word);
  return folded([name], exact, () =>
    computed('bool', inherit([name]), (code) => `${code.refer(exact)}(${emit(code, name)})`),
  );
}
