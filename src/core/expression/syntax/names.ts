import { parseType } from '../../protocol/element.js';
import type { Scope } from '../scope.js';

const RESERVED = new Set(['i', 'time', 'device', 'true', 'false']);

export const CONSTANTS = new Map([
  ['pi', Math.PI],
  ['inf', Infinity],
  ['nan', Number.NaN],
]);

export function isDefined(name: string, scope: Scope): boolean {
  return CONSTANTS.has(name) || RESERVED.has(name) || scope.lookup(name) !== undefined;
}

export const NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u;

/** Why a name cannot be given to a parameter, `let` value, buffer or index; undefined if it can. */
export function nameFault(name: string, scope: Scope): string | undefined {
  if (!NAME.test(name))
    return `\`${name}\` is not a name: it takes letters, digits and \`_\`, and no digit first`;
  if (RESERVED.has(name)) return `\`${name}\` is reserved`;
  // OpenCL C has no `bfloat16`, so a suite may have a name of its own like that.
  if (parseType(name) && name !== 'bfloat16') return `\`${name}\` is reserved: it names a type`;
  if (scope.lookup(name)) return `\`${name}\` is already a parameter, \`let\` value, buffer or index`;
  return undefined;
}
