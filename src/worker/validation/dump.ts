// `--dump`: a buffer as a NumPy file.

import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PAGE, type PagedContents } from '../../expression/scope.js';
import { componentsOf, numpyCode } from '../../protocol/element.js';
import type { BufferPlan } from '../../protocol/job.js';
import { pack } from '../memory/pages.js';

/** The magic string, and version 1.0. */
const MAGIC = Buffer.from('\x93NUMPY\x01\x00', 'latin1');
const ALIGNMENT = 64;

function header({ type, length, image }: BufferPlan): Buffer {
  const shape = [...(image?.shape.toReversed() ?? [length]), ...(type.width > 1 ? [type.width] : [])];
  const text = `{'descr': '<${numpyCode(type.scalar)}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  const before = MAGIC.length + 2;
  const size = Math.ceil((before + text.length + 1) / ALIGNMENT) * ALIGNMENT - before;
  return Buffer.concat([
    MAGIC,
    Uint8Array.of(size & 255, size >> 8),
    Buffer.from(`${text.padEnd(size - 1)}\n`),
  ]);
}

export function dump(folder: string, plan: BufferPlan, contents: PagedContents): void {
  const path = join(folder, `${plan.name}.npy`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, header(plan));
  for (let page = 0; page * PAGE < componentsOf(plan); page++) {
    appendFileSync(path, pack(contents.load(page), plan.type.scalar));
  }
}
