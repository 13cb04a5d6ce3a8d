// What expressions can ask about the device.

import type { Value } from '../../protocol/expression.js';
import type { DeviceFacts } from '../../stored/device.js';
import type { Context } from '../compiler/context.js';
import {
  computed,
  constant,
  emit,
  folded,
  inherit,
  type Kind,
  NEEDS,
  type Term,
  unknown,
} from '../compiler/term.js';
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

type Fact = [name: string, kind: Kind, valueOf: (device: DeviceFacts) => Value];

/** A number that a device does not tell is 0. */
const FACTS: Fact[] = [
  ...WORDS.map((name): Fact => [name, 'word', (device) => device[name]]),
  ...NUMBERS.map((name): Fact => [name, 'int', (device) => BigInt(device[name] ?? 0)]),
  ['computeCapability', 'float', ({ computeCapability = 0 }) => computeCapability],
  ['minSubGroupSize', 'int', ({ subGroupSizes = [0] }) => BigInt(Math.min(...subGroupSizes))],
  ['maxSubGroupSize', 'int', ({ subGroupSizes = [0] }) => BigInt(Math.max(...subGroupSizes))],
];

export function deviceFact(node: Node & { type: 'member' }, { scope }: Context): Term {
  const { device } = scope.environment;
  const fact = FACTS.find(([name]) => name === node.name);
  if (fact) return device ? constant(fact[2](device)) : unknown(fact[1], NEEDS.device);
  const known = FACTS.map(([name]) => name);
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
