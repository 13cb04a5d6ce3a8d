// The library that enters a program.

import { buildNative } from '../../core/cache/native.js';
import { InputError } from '../../core/protocol/errors.js';

/** The library's `dlsym` needs the tail calls of `-O2`. `-Bsymbolic` keeps its own calls to itself. */
const FLAGS = ['-O2', '-std=gnu11', '-shared', '-fPIC', '-fvisibility=hidden', '-Wl,-Bsymbolic', '-pthread'];

/** The path of the library, in the user's cache. */
export function captureLibrary(): string {
  if (process.platform !== 'linux') throw new InputError('`bench capture` works only on Linux');
  const path = buildNative({ name: 'capture', variable: 'CC', flags: [...FLAGS, '-ldl'] });
  if (/[\s:]/.test(path))
    throw new InputError(
      `Linux preloads no library from a path with a space or a colon, such as ${path}\n  hint: name another folder in XDG_CACHE_HOME`,
    );
  return path;
}
