import { closeSync, openSync, readSync } from 'node:fs';
import type { PageWriter } from '../../expression/fill.js';
import { SCALARS } from '../../protocol/element.js';
import type { Fill } from '../../protocol/fills.js';
import type { OfKind } from '../../protocol/kinds.js';
import type { Allocation } from '../memory/allocations.js';
import { copyInto, unpack } from '../memory/pages.js';

export function writer({ path, offset }: OfKind<Fill, 'file'>, { plan }: Allocation): PageWriter {
  const { scalar } = plan.type;
  const size = SCALARS[scalar].bytes;
  return (page, start) => {
    const bytes = new Uint8Array(page.length * size);
    const file = openSync(path, 'r');
    const read = readSync(file, bytes, 0, bytes.length, offset + start * size);
    closeSync(file);
    if (read < bytes.length) throw new Error(`${path} has become shorter since the run began`);
    copyInto(page, unpack(bytes, scalar));
  };
}

export function contentsName({ hash }: OfKind<Fill, 'file'>): string {
  return `file ${hash}`;
}
