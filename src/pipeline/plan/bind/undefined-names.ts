import { alreadyReported, nearest } from '../../../core/expression/fault.js';
import type { Environment } from '../../../core/expression/scope.js';
import type { Benchmark } from '../../suite/model.js';

/** What to say of a name that an expression or a text of this benchmark cannot see. */
export function explainer({ incomplete, lets, buffers }: Benchmark): Environment['explain'] {
  return (name) => {
    if (incomplete) throw alreadyReported();
    if (lets.some((each) => each.name === name)) return 'a `let` value may use only those before it';
    if (buffers.some((each) => each.name === name))
      return '`let`, `where` and `requires` see only parameters and `let` values, and a buffer only the buffers before it';
    const fill = nearest(name, ['random', 'normal', 'permutation'], 2);
    return fill && fill !== name ? `did you mean \`${fill}\`?` : undefined;
  };
}
