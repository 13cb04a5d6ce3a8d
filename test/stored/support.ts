// The files under v1/ were written for the first release or by it, and are never edited. Only the names
// of the machine and its folders were replaced.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/bench.js';

export const V1 = join(ROOT, 'test/stored/v1');

export function stored(path: string) {
  return readFileSync(join(V1, path), 'utf8');
}
