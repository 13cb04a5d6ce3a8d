// The library that enters a program.

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildNative } from '../../core/cache/native.js';
import { InputError } from '../../core/protocol/errors.js';
import { temporaryFolder } from '../../core/protocol/temporary.js';

/** `-Bsymbolic` keeps the library's own calls to itself. */
const FLAGS = [
  '-O2',
  '-std=gnu11',
  '-shared',
  '-fPIC',
  '-fvisibility=hidden',
  '-Wl,-Bsymbolic',
  '-pthread',
  '-ldl',
];

/** A path from which it can be preloaded, and so one without a space or a colon. */
export function captureLibrary(): string {
  if (process.platform !== 'linux') throw new InputError('a program can be watched only on Linux');
  const path = buildNative({ name: 'capture', variable: 'CC', flags: FLAGS });
  if (!/[\s:]/.test(path)) return path;
  const link = join(temporaryFolder('bench-library-').path, 'capture.so');
  symlinkSync(path, link);
  return link;
}
