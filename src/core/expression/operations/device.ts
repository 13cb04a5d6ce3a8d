// What expressions can ask about the device.

import type { DeviceFacts } from '../../stored/device.js';
import type { Context } from '../compiler/context.js';
import { computed, constant, emit, folded, inherit, NEEDS, type Term, unknown } from '../compiler/term.js';
import { faultAt, suggest } from '../fault.js';
import type { Node } from '../syntax/parse.js';

const WORDS = ['name', 'vendor', 'type', 'version'] as const satisfies (keyof DeviceFacts)[];
const NUMBERS = [
  'computeUnits',
  'maxWorkGroupSize',
  'maxAlloc',
  'globalMemory',
  'localMemory',
  'cacheSize',
  'clockMHz',
  'warpSize',
] as const satisfies (keyof DeviceFacts)[];

/** A fact that only one vendor tells is 0 on the others' devices. */
export function deviceFact(node: Node & { type: 'member' }, { scope }: Context): Term {
  const { device } = scope.environment;
  const word = WORDS.find((name) => name === node.name);
  if (word) return device ? constant(device[word]) : unknown('word', NEEDS.device);
  const number = NUMBERS.find((name) => name === node.name);
  if (number) return device ? constant(BigInt(device[number] ?? 0)) : unknown('int', NEEDS.device);
  if (node.name === 'computeCapability')
    return device ? constant(device.computeCapability ?? 0) : unknown('float', NEEDS.device);
  const known = [...WORDS, ...NUMBERS, 'computeCapability'];
  throw faultAt(
    node,
    `\`device\` has no \`${node.name}\``,
    suggest(node.name, known) ?? `it has ${known.join(', ')}`,
  );
}

export function hasExtension(name: Term, { scope }: Context): Term {
  const { device } = scope.environment;
  if (!device) return unknown('bool', NEEDS.device | name.needs);
  const exact = (word: string): boolean => device.extensions.includes(word);
  return folded([name], exact, () =>
    computed('bool', inherit([name]), (code) => `${code.refer(exact)}(${emit(code, name)})`),
  );
}
