// A view within a buffer that has data of its own starts with that buffer's bytes, so nothing fills it.

import type { PageWriter } from '../../core/expression/fill.js';

export function writer(): PageWriter {
  throw new Error('the starting contents of such a view are read from their copy');
}

export function fillOnDevice(): boolean {
  return true;
}

export function contentsName(): undefined {
  return undefined;
}
