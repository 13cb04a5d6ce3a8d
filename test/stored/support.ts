// The files under v1/ were written for the first release or by it, and those under v0.2/ likewise for release 0.2.
// They are never edited. Only the names of the machine and its folders were replaced, and the journals cut short.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/bench.js';

export const V1 = join(ROOT, 'test/stored/v1');

export const V0_2 = join(ROOT, 'test/stored/v0.2');

export function stored(path: string) {
  return readFileSync(join(V1, path), 'utf8');
}
