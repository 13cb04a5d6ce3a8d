import type { Argument } from '../../../core/protocol/arguments.js';
import type { NullSpec } from '../../suite/arguments/null.js';

export function bind({ at }: NullSpec): Argument {
  return { at, kind: 'null' };
}
